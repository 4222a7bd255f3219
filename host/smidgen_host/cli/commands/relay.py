"""smidgen relay"""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from smidgen_host.board.interpreter import Interpreter
from smidgen_host.board.lines import Line
from smidgen_host.cli import options
from smidgen_host.cli.console import say
from smidgen_host.errors import UserError
from smidgen_host.files import check_output
from smidgen_host.sealed import network
from smidgen_host.sealed.relay import CapturedLine, UartLine, relay, unix_board


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--on", required=True, help="the port wired to the board's UART, or unix")
    parser.add_argument("--board-key", type=Path, metavar="FILE", help="for a trial --on unix")
    parser.add_argument("--heap", type=options.size, help="the whole heap under --on unix")
    parser.add_argument(
        "--listen",
        type=network.address,
        default=network.DEFAULT_ADDRESS,
        metavar="HOST:PORT",
        help="default: %(default)s, this computer alone",
    )
    parser.add_argument("--capture", type=Path, metavar="FILE", help="save every byte carried")


def run(args: Namespace) -> int:
    if (args.on == "unix") != bool(args.board_key):
        raise UserError("--on unix needs --board-key, and a real board's relay must not have it.")
    if args.board_key and not args.board_key.is_file():
        raise UserError(f"{args.board_key} is not a file. `smidgen provision` makes it.")
    check_output(args.capture, args.board_key, kind=".bin")
    with ExitStack() as cleanup:
        server = cleanup.enter_context(network.listen(args.listen))
        line = (
            unix_board(Interpreter(heap=args.heap), args.board_key)
            if args.board_key
            else UartLine(args.on)
        )
        carried = relay(
            captured(line, args.capture, cleanup), partial(network.gather, server, cleanup, say)
        )
    say(f"Done: {carried:,} bytes carried")
    return 0


def captured(line: Line, path: Path | None, cleanup: ExitStack) -> Line:
    return CapturedLine(line, cleanup.enter_context(path.open("wb"))) if path else line
