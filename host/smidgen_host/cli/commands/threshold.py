"""smidgen threshold"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from smidgen_host.cli import options
from smidgen_host.cli.running import mention_rate_floor
from smidgen_host.errors import UserError
from smidgen_host.files import check_output
from smidgen_host.model_file import SavedModel, load


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL")
    options.add_false_alarms(parser, "at most 0.25", required=True)
    parser.add_argument("-o", "--output", type=Path, metavar="MODEL", help="default: in place")


def run(args: Namespace) -> int:
    check_output(args.output, kind=".smg")
    model = load(args.model)
    threshold = adjust_detector(model, args)
    model.save(args.output or args.model)
    print(f"Rows that score above {threshold} now raise an alarm.")
    return 0


def adjust_detector(model: SavedModel, args: Namespace) -> int:
    """Apply --false-alarms, if it was given, and return the threshold."""
    if not model.alarm:
        raise UserError(f"{args.model} is a classifier, and this needs a detector.")
    try:
        if args.false_alarms:
            model.set_false_alarms(args.false_alarms)
            mention_rate_floor(model)
    except ValueError as error:
        raise UserError(f"--{error}.".replace("_", "-")) from error
    return model.alarm.threshold
