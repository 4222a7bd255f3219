"""`python -m tools.bench [SECTION ...]`: race the peers, and measure heaps and code."""

import argparse
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from smidgen_host.cli.console import show_table
from smidgen_host.files import write_whole

from .results import markdown, with_section
from .workbench import Workbench

# Each is a module with `measure(bench)`, which yields tables.
SECTIONS = ("forests", "training", "detectors", "estimators", "methods", "instructions")
PAGE = Path(__file__).parents[2] / "docs" / "performance.md"


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--emlearn", type=Path, metavar="FOLDER", help="holds emlearn_trees.mpy")
    parser.add_argument("--markdown", action="store_true", help="print the tables as Markdown")
    parser.add_argument("--write", action="store_true", help="put them in docs/performance.md")
    args = parser.parse_args(argv)
    sections = args.sections or SECTIONS
    if unknown := set(sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()}: choose from {', '.join(SECTIONS)}")
    if args.emlearn and not (args.emlearn / "emlearn_trees.mpy").is_file():
        parser.error(f"there is no emlearn_trees.mpy in {args.emlearn}")
    if args.write and "forests" in sections and not args.emlearn:
        parser.error("--write needs --emlearn, or the page would lose its ratios")
    for section in sections:
        started = time.perf_counter()
        with tempfile.TemporaryDirectory() as folder:
            bench = Workbench(Path(folder), args.emlearn)
            tables = list(import_module(f"{__package__}.{section}").measure(bench))
        text = "\n".join(map(markdown, tables))
        if args.markdown:
            print(text)
        else:
            for table in tables:
                show_table(table.title, table.head, table.rows)
        if args.write:
            write_whole(PAGE, with_section(PAGE.read_text("utf-8"), section, text).encode())
        print(f"{section}: {time.perf_counter() - started:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
