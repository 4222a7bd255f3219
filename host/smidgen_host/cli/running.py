"""Steps that `train`, `compare` and the demos share."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from smidgen_host.cli.console import figure, progress_bars, say, show_table
from smidgen_host.comparison import Comparison, Training, compare, train
from smidgen_host.errors import UserError
from smidgen_host.files import check_output
from smidgen_host.problem import Problem
from smidgen_host.quality import measure_answers
from smidgen_host.reference.model import Model
from smidgen_shared.job import Job
from smidgen_shared.rates import RATE_UNIT

if TYPE_CHECKING:
    from smidgen_host.board.board import Board


def connect(args: Namespace) -> AbstractContextManager[Board | None]:
    if args.heap and args.on != "unix":
        raise UserError("--heap applies only to --on unix. The budget itself is --ram.")
    return nullcontext() if args.on == "host" else _open(args.on, args.heap)


def _open(on: str, heap: int | None = None) -> Board:
    from smidgen_host.board.board import Board

    return Board(on, heap, say=say)


def add_board(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--on",
        default="auto",
        metavar="PORT",
        help="a serial port or pyserial URL (default: the only board on USB)",
    )


def open_board(args: Namespace) -> Board:
    if args.on in ("host", "unix"):
        raise UserError(f"--on {args.on} has no files of its own. Name a board's serial port.")
    return _open(args.on)


def add_report(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--report", type=Path, metavar="FILE.html", help="write a page about the held-out results"
    )


def check_outputs(args: Namespace) -> None:
    """Of the model and the report."""
    for path, kind in ((args.output, ".smg"), (args.report, ".html")):
        check_output(path, args.data, args.costs, args.test, kind=kind)
    if args.output and args.report and args.output.resolve() == args.report.resolve():
        raise UserError(f"{args.output} cannot be both the model and the report.")


def run_comparison(args: Namespace, problem: Problem, test: Problem, job: Job) -> Comparison:
    with connect(args) as board, progress_bars() as stages:
        if board is None:
            raise UserError("A comparison needs a device: use --on unix, or a serial port.")
        return compare(train(problem, job, board, stages, args.shortcut), test, board, stages)


def mention_rate_floor(model: Model) -> None:
    """The threshold can be no higher than the strangest row that calibrated it."""
    if model.alarm and model.job.method != "imported":
        rows, asked = int(model.sections["CALI"][0]), model.job.false_alarms / RATE_UNIT
        if 2 * asked * (rows + 1) < 1:
            say(
                f"Expect about {1 / (rows + 1):.2%} false alarms, not {asked:.3%}: "
                f"{rows:,} calibration rows can show no lower rate."
            )


def show_training(training: Training, on: str) -> None:
    job, figures = training.model.job, training.figures()
    rows = [
        ("rows", f"{training.rows:,} of {job.features} features"),
        (
            "members",
            f"{job.members()} ({job.learner}), each from up to {job.sample:,} rows",
        ),
        ("RAM", f"{figures['ram_used']:,} bytes of a budget of {job.ram:,}"),
        ("model", f"{figures['model_bytes']:,} bytes"),
        ("time", f"{training.seconds:.2f} s"),
    ]
    if training.wire_bytes:
        rows.append(("wire", f"{training.wire_bytes:,} bytes"))
    show_table(f"Trained by {job.method} on {on}", (), rows)


def qualities(comparison: Comparison) -> list[dict[str, float | None]]:
    """The device's, then the reference's."""
    job, sides = comparison.training.model.job, (comparison.device, comparison.reference)
    return [measure_answers(job, comparison.test, answers) for answers in sides]


def show_comparison(comparison: Comparison, split: str) -> None:
    device, reference = qualities(comparison)
    show_table(
        f"Tested on {len(comparison.test):,} held-out rows: {split}",
        ("", "device", "NumPy"),
        [
            (name.replace("_", " "), figure(device[name]), figure(reference[name]))
            for name in device
        ],
    )
    models = "identical" if comparison.training.identical else "DIFFERENT"
    print(f"Model bytes: {models}. Predictions that differ: {comparison.mismatches}.")
