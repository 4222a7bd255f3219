"""`python -m tools.targets`: build the targets, or start a board to try by hand."""

import argparse
import contextlib
import signal
import sys

from . import BOARDS, TargetUnavailable, build, emulated_board
from .builds import RECIPES


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.targets")
    commands = parser.add_subparsers(dest="command", required=True)
    building = commands.add_parser("build", help="build a target and print its path")
    building.add_argument("target", nargs="?", choices=RECIPES, help="default: all of them")
    running = commands.add_parser("run", help="start a board and print its serial port")
    running.add_argument("board", choices=BOARDS)
    running.add_argument("--count-instructions", action="store_true")
    options = parser.parse_args()

    if options.command == "build":
        for target in [options.target] if options.target else RECIPES:
            print(build(target), flush=True)
        return
    # Leave through the `with` block on SIGTERM too, so that QEMU is stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        contextlib.suppress(KeyboardInterrupt),
        emulated_board(options.board, count_instructions=options.count_instructions) as port,
    ):
        print(port, flush=True)
        signal.pause()


if __name__ == "__main__":
    try:
        main()
    except TargetUnavailable as error:
        sys.exit(str(error))
