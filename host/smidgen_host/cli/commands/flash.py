"""smidgen flash"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from smidgen_host.board.flashing import flash
from smidgen_host.cli import options
from smidgen_host.cli.console import progress_bars, say, show_json, show_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "port",
        nargs="?",
        default="auto",
        metavar="PORT",
        help="a serial port or pyserial URL (default: the only board on USB)",
    )
    parser.add_argument("--bytecode", action="store_true", help="do not try machine code")
    options.add_json(parser)


def run(args: Namespace) -> int:
    with progress_bars() as stages:
        done = flash(args.port, not args.bytecode, say, stages("Installing"))
    if args.json:
        show_json(asdict(done))
        return 0
    kernels = f"machine code for {done.arch}" if done.arch else f"bytecode ({done.why_bytecode})"
    rows = [
        ("board", done.machine),
        ("MicroPython", done.micropython),
        ("Smidgen", f"{done.version}, in {done.folder}"),
        ("kernels", kernels),
        ("check", "same models and answers as NumPy"),
        ("free RAM", f"{done.free_bytes:,} bytes; {done.largest_block:,} in one piece"),
    ]
    show_table(f"Installed on {done.port}", (), rows)
    return 0
