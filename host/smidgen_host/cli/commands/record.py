"""smidgen record"""

import math
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from pathlib import Path

from smidgen_host.errors import BoardLost, UserError
from smidgen_host.files import check_output
from smidgen_host.recording.listening import open_port, read_lines
from smidgen_host.recording.log import Log
from smidgen_host.recording.samples import Sample, Sorter
from smidgen_host.wording import plain

_ADVICE = "The board must print a line of numbers for each sample; check --baud and --columns too."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "port", nargs="?", default="auto", metavar="PORT", help="default: the only board on USB"
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="a CSV file to add to"
    )
    parser.add_argument("--label", metavar="NAME", help="the class of these samples")
    parser.add_argument("--columns", metavar="A,B", help="default: the board's names, or x1,x2,...")
    parser.add_argument("--rows", type=_positive, metavar="N", help="stop after this many samples")
    parser.add_argument("--seconds", type=_positive, metavar="S", help="stop after this long")
    parser.add_argument("--baud", type=_positive, default=115_200, help="default: 115200")


def run(args: Namespace) -> int:
    check_output(args.output)
    if args.output.suffix.lower() in (".gz", ".bz2", ".zst", ".parquet", ".pq", ".xlsx", ".npy"):
        raise UserError(f"A log is plain CSV. Name it {args.output.with_suffix('.csv')}.")
    names = [name.strip() for name in args.columns.split(",")] if args.columns else None
    log, sorter = Log(args.output, args.label), Sorter(len(names) if names else None)

    def keep(samples: list[Sample]) -> None:
        for sample in samples:
            if not log.rows:
                log.start(names or sorter.given_names(), sample)
            if log.rows < (args.rows or math.inf):
                log.add(sample)

    status = 0
    with open_port(args.port, int(args.baud)) as port:
        print(f"Recording from {port.name}. Ctrl-C stops.", file=sys.stderr)
        try:
            for line, whole in _until_done(read_lines(port), log, args):
                keep(sorter.offer(line, whole))
        except KeyboardInterrupt:
            pass
        except BoardLost as error:
            print(error, file=sys.stderr)
            status = int(bool(args.rows or args.seconds))
    keep(sorter.settle())
    example = f", such as {plain(sorter.last_skipped[:60])!r}" if sorter.last_skipped else ""
    skipped = f" Other lines skipped: {sorter.skipped:,}{example}." if sorter.skipped else ""
    if not log.rows:
        raise UserError(f"No samples arrived.{skipped}\n{_ADVICE}")
    added = f"Added {log.rows:,} samples to {args.output} as recording {log.recording}."
    print(added + skipped, file=sys.stderr)
    return status


def _until_done(
    lines: Iterator[tuple[str, bool]], log: Log, args: Namespace
) -> Iterator[tuple[str, bool]]:
    deadline, shown = time.monotonic() + (args.seconds or math.inf), 0.0
    while log.rows < (args.rows or math.inf) and (now := time.monotonic()) < deadline:
        if now > shown + 0.25 and sys.stderr.isatty():
            print(f"{log.rows:,} samples", end="\r", file=sys.stderr)
            shown = now
        yield next(lines)


def _positive(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not float(text):
        raise ArgumentTypeError(f"{text!r} is not a number above zero")
    return float(text)
