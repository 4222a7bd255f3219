"""Reproduce the sampling paper's tables as Markdown, and its figures as pictures."""

import argparse
from pathlib import Path

from smidgen_host.errors import UserError
from tools.paper import budgets, costing, intrusion, query
from tools.paper.report import Settings

PARTS = {
    "table1": costing.report_resampling,
    "table2": costing.report_costing,
    "table3": query.report,
    "table5": intrusion.report,
    "budget": budgets.report_savings,
    "classes": budgets.report_classes,
}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.paper", description=__doc__)
    parser.add_argument("data", type=Path, help="holds kdd98, kdd99, bank_marketing and hapt")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--runs", type=int, metavar="N", help="default: 3 to 10, by table")
    parser.add_argument("--figures", type=Path, metavar="FOLDER", help="where to draw the curves")
    parser.add_argument(
        "--full-kdd98",
        type=Path,
        metavar="FOLDER",
        help="use cup98LRN.txt, cup98VAL.txt and valtargt.txt from here, and not the sample",
    )
    args = parser.parse_args(arguments)
    if args.runs is not None and args.runs < 2:
        parser.error("a standard error needs --runs of at least 2")
    try:
        if args.figures:
            args.figures.mkdir(parents=True, exist_ok=True)
        for part in args.only:
            PARTS[part](Settings(args.data, args.full_kdd98, args.figures, args.runs))
    except (UserError, OSError) as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
