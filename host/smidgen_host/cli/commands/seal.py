"""smidgen seal"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from smidgen_host.sealed.keys import read_board_key
from smidgen_host.sealed.sealing import seal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("port", metavar="PORT", help="the board's USB port")
    parser.add_argument("key", type=Path, metavar="BOARD_KEY", help="from `smidgen provision`")
    line = parser.add_mutually_exclusive_group(required=True)
    line.add_argument(
        "--uart",
        type=int,
        nargs=3,
        metavar=("NUMBER", "TX", "RX"),
        help="the relay's UART and pins",
    )
    line.add_argument(
        "--console", action="store_true", help="for trials: the relay uses PORT, and can read keys"
    )
    parser.add_argument(
        "--yes", action="store_true", required=True, help="only erasing the board undoes this"
    )


def run(args: Namespace) -> int:
    seal(args.port, read_board_key(args.key), args.uart and tuple(args.uart))
    print(f"Sealed. Unplug its USB port from this computer, and delete {args.key}.")
    return 0
