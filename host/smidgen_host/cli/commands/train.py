"""smidgen train"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from smidgen_host.cli import options
from smidgen_host.cli.console import progress_bars, say, show_json
from smidgen_host.cli.reading import Source
from smidgen_host.cli.running import connect, show_training
from smidgen_host.comparison import train
from smidgen_host.files import check_output


def add_arguments(parser: ArgumentParser) -> None:
    options.add_problem(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    options.add_job(parser)
    options.add_device(parser, "host")
    options.add_json(parser)


def run(args: Namespace) -> int:
    check_output(args.output, args.data, args.costs)
    source = Source(args)
    problem = source.trainable(source.problem)
    job = problem.job(source.method, args.ram, **options.job_options(args))
    with connect(args) as board, progress_bars() as stages:
        training = train(problem, job, board, stages, args.shortcut)
    if not training.identical:
        say("The device's model differs from NumPy's, so it was not saved. Run `smidgen flash`.")
        return 1
    training.model.save(args.output)
    if args.json:
        show_json(training.figures())
    else:
        show_training(training, args.on)
    say(f"Saved {args.output}")
    return 0
