"""Options that several commands share."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from smidgen_shared.spec import choices

_JOB_OPTIONS = ("learner", "rounds", "seed", "vote", "input", "bins", "leaves", "depth", "sample")
_JOB_OPTIONS += ("false_alarms", "background")


def size(text: str) -> int:
    """Bytes, from such as 24000, 32K or 1.5M."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([km]?)i?b?", text.strip().lower().replace("_", ""))
    if not match:
        raise ArgumentTypeError(f"{text!r} is not a size such as 24000, 32K or 1M")
    return int(float(match[1]) * {"": 1, "k": 1 << 10, "m": 1 << 20}[match[2]])


def share(text: str) -> float:
    """A fraction, from such as 0.05 or 5%."""
    try:
        value = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        value = -1
    if not 0 < value < 1:
        raise ArgumentTypeError(f"{text!r} is not a share between 0 and 1, such as 0.05 or 5%")
    return value


def add_columns(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="CSV, TSV, Parquet, xlsx or .npy")
    group = parser.add_argument_group("columns")
    group.add_argument("--label", metavar="COL", help="the column to predict")
    for flag, meaning in (
        ("--ignore", "columns that are not inputs"),
        ("--use", "columns that are inputs, though they look like dates, counters or identifiers"),
        ("--categorical", "columns whose values are categories, though they look like numbers"),
    ):
        group.add_argument(flag, metavar="A,B", action="append", default=[], help=meaning)


def add_problem(parser: ArgumentParser) -> None:
    """The table, its columns and its costs: what `reading.Source` needs."""
    add_columns(parser)
    parser.add_argument("--normal", metavar="CLASS", help="the class that a detector learns from")
    parser.add_argument("--group", metavar="COL", help="the recording or person of each row")
    parser.add_argument(
        "--window", type=int, metavar="N", help="rows are raw samples: N to a window"
    )
    parser.add_argument(
        "--step", type=int, metavar="N", help="between windows (default: half of one)"
    )
    group = parser.add_argument_group("costs")
    costs = group.add_mutually_exclusive_group()
    costs.add_argument(
        "--cost",
        metavar="COL",
        help="the price of getting each row wrong; or, as A,B and with no label, of each action",
    )
    costs.add_argument(
        "--costs", type=Path, metavar="FILE", help="a row per true class, a column per answer"
    )
    costs.add_argument(
        "--class-cost",
        metavar="CLASS=PRICE",
        action="append",
        default=[],
        help="the price of missing a class; the others cost 1",
    )
    group.add_argument(
        "--action", metavar="COL", help="the action that was taken; --cost is then what it cost"
    )


def add_job(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("learning")
    group.add_argument(
        "--method",
        choices=choices("method")[:-1],
        help="default: costing with a label, csq-cu with costs of actions, and otherwise anomaly",
    )
    group.add_argument("--learner", choices=choices("learner"), help="default: tree")
    group.add_argument("--ram", type=size, default="32K", help="the budget (default: 32K)")
    group.add_argument(
        "--rounds", type=int, metavar="N", help="members (default: 40, or 5 for anomaly)"
    )
    group.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    group.add_argument("--input", choices=("float32", "int16"), help="the board's type of row")
    group.add_argument("--vote", choices=choices("vote"), help="default: confidence")
    add_false_alarms(group, "default: 0.01")
    group.add_argument("--background", choices=choices("background"), help="qbad's synthetic rows")
    for name, meaning in (
        ("bins", "bins per feature"),
        ("leaves", "most leaves per tree"),
        ("depth", "most levels per tree"),
        ("sample", "most rows per member"),
    ):
        group.add_argument(f"--{name}", type=int, metavar="N", help=f"{meaning} (default: planned)")


def add_false_alarms(parser: Any, default: str, required: bool = False) -> None:
    meaning = f"the share of normal rows that a detector may flag ({default})"
    parser.add_argument(
        "--false-alarms", type=share, required=required, metavar="SHARE", help=meaning
    )


def job_options(args: Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in _JOB_OPTIONS}


def add_device(parser: ArgumentParser, default: str) -> None:
    group = parser.add_argument_group("where it runs")
    group.add_argument(
        "--on", default=default, help=f"host, unix, or a serial port or URL (default: {default})"
    )
    group.add_argument("--heap", type=size, help="the interpreter's whole heap under --on unix")
    group.add_argument(
        "--no-shortcut",
        dest="shortcut",
        action="store_false",
        help="send every row in every round, even those that the board will reject",
    )


def add_split(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("held-out rows")
    group.add_argument("--test", type=Path, metavar="FILE", help="test on another table")
    group.add_argument(
        "--split",
        choices=("random", "time", "group"),
        help="default: by --group if given, else by time with times or --window, else random",
    )
    group.add_argument("--time", metavar="COL", help="the column that orders rows in time")
    group.add_argument("--test-share", type=share, default=0.3, help="default: 0.3")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")
