"""smidgen train"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from smidgen_host.cli import options
from smidgen_host.cli.console import progress_bars, say, show_json
from smidgen_host.cli.reading import Source
from smidgen_host.cli.running import (
    add_report,
    check_outputs,
    connect,
    mention_rate_floor,
    run_comparison,
    show_training,
)
from smidgen_host.comparison import train
from smidgen_host.errors import UserError
from smidgen_host.problem import Problem
from smidgen_shared.job import Job


def add_arguments(parser: ArgumentParser) -> None:
    options.add_problem(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    add_report(parser)
    options.add_job(parser)
    options.add_device(parser, "host")
    options.add_split(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    check_outputs(args)
    if (args.test or args.split) and not args.report:
        raise UserError(
            "train learns from every row: --test and --split only choose the rows for --report. "
            "Add that, or use `smidgen compare`."
        )
    source = Source(args)
    problem = source.trainable(source.problem)
    job = _plan(args, source, problem)
    with connect(args) as board, progress_bars() as stages:
        training = train(problem, job, board, stages, args.shortcut)
    if not training.identical:
        say("The device's model differs from NumPy's, so it was not saved. Run `smidgen flash`.")
        return 1
    # Before saving, since a mistake in the split must leave the old model in place.
    agrees = _report(args, source, len(problem)) if args.report else True
    training.model.save(args.output)
    mention_rate_floor(training.model)
    if args.json:
        show_json(training.figures())
    else:
        show_training(training, args.on)
    say(f"Saved {args.output}")
    return 0 if agrees else 1


def _plan(args: Namespace, source: Source, problem: Problem) -> Job:
    return problem.job(source.method, args.ram, **options.job_options(args))


def _report(args: Namespace, source: Source, saved_rows: int) -> bool:
    """On a second model, which has not seen the test rows. Says whether the device agreed."""
    from smidgen_host.report import Trial, write_report

    problem, test, split = source.split()
    job = _plan(args, source, problem)
    comparison = None if args.on == "host" else run_comparison(args, problem, test, job)
    trial = Trial(
        args.data.name, problem, test, split, source.left_out, None if args.test else saved_rows
    )
    write_report(args.report, trial, comparison or train(problem, job, None), args.on)
    say(f"Wrote {args.report}")
    return not comparison or comparison.agrees
