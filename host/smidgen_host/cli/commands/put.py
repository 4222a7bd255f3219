"""smidgen put"""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from smidgen_host.cli.console import progress_bars, say
from smidgen_host.cli.running import add_board, open_board
from smidgen_host.errors import BoardFull, UserError
from smidgen_host.model_file import load


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL")
    parser.add_argument(
        "path", nargs="?", metavar="PATH", help="where on the board (default: the file's name)"
    )
    add_board(parser)


def run(args: Namespace) -> int:
    model, path = load(args.model), args.path or args.model.name
    if re.fullmatch(r"/dev/.+|COM\d+|\w+://.+", path, re.IGNORECASE):
        raise UserError(f"{path} looks like a port, which goes after --on.")
    if path.endswith("/"):
        path += args.model.name
    with open_board(args) as board, progress_bars() as stages:
        try:
            board.put(model, path, stages("Copying"))
        except BoardFull as error:
            raise BoardFull(
                f"The board has too little memory to load {path}. Train with a lower --ram."
            ) from error
    say(f"Copied. On the board: model = smidgen.load({path!r})")
    return 0
