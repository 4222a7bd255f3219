"""smidgen compare"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from smidgen_host.cli import options
from smidgen_host.cli.console import say, show_json
from smidgen_host.cli.reading import Source
from smidgen_host.cli.running import (
    add_report,
    check_outputs,
    mention_rate_floor,
    qualities,
    run_comparison,
    show_comparison,
    show_training,
)


def add_arguments(parser: ArgumentParser) -> None:
    options.add_problem(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="MODEL", help="also save the model")
    add_report(parser)
    options.add_split(parser)
    options.add_job(parser)
    options.add_device(parser, "unix")
    options.add_json(parser)


def run(args: Namespace) -> int:
    check_outputs(args)
    source = Source(args)
    problem, test, split = source.split()
    job = problem.job(source.method, args.ram, **options.job_options(args))
    comparison = run_comparison(args, problem, test, job)
    training = comparison.training
    if args.output and comparison.agrees:
        training.model.save(args.output)
    mention_rate_floor(training.model)
    if args.json:
        device, reference = qualities(comparison)
        show_json(
            training.figures()
            | {
                "model_identical": training.identical,
                "mismatched_predictions": comparison.mismatches,
                "split": split,
                "test_rows": len(test),
                "device": device,
                "reference": reference,
            }
        )
    else:
        show_training(training, args.on)
        show_comparison(comparison, split)
    if args.report:
        from smidgen_host.report import Trial, write_report

        trial = Trial(args.data.name, problem, test, split, source.left_out)
        write_report(args.report, trial, comparison, args.on)
        say(f"Wrote {args.report}")
    return 0 if comparison.agrees else 1
