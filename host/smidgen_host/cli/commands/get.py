"""smidgen get"""

from argparse import ArgumentParser, Namespace
from pathlib import Path, PurePosixPath

from smidgen_host.board.board import checked_model
from smidgen_host.cli.console import progress_bars, say
from smidgen_host.cli.running import add_board, open_board
from smidgen_host.errors import UserError
from smidgen_host.files import check_output, write_whole
from smidgen_shared.container import MAGIC


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a file on the board")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: its name, in this folder"
    )
    add_board(parser)


def run(args: Namespace) -> int:
    output = args.output or Path(PurePosixPath(args.path).name)
    check_output(output)
    if not args.output and output.exists():
        raise UserError(f"{output} is here already. Use -o to replace it or to name another file.")
    with open_board(args) as board, progress_bars() as stages:
        data = board.read_file(args.path, stages("Copying"))
    # A model's version byte is not text, unlike the fourth byte of a note that starts with SMG.
    if args.path.endswith(".smg") or (data.startswith(MAGIC) and data[3:4] < b"\t"):
        checked_model(data, args.path)
    write_whole(output, data)
    say(f"Saved {output} ({len(data):,} bytes)")
    return 0
