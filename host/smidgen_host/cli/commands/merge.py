"""smidgen merge"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from smidgen_host.cli import options
from smidgen_host.cli.console import say, show_json, show_table
from smidgen_host.files import check_output
from smidgen_host.fleet.merging import merge
from smidgen_host.model_file import load
from smidgen_host.summary import ram_to_predict


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("models", type=Path, nargs="+", metavar="MODEL", help="tree classifiers")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    parser.add_argument(
        "--ram", type=options.size, default="32K", help="the budget for predicting (default: 32K)"
    )
    options.add_json(parser)


def run(args: Namespace) -> int:
    check_output(args.output, *args.models, kind=".smg")
    models = {str(path): load(path) for path in args.models}
    merged = merge(models, args.ram)
    merged.model.save(args.output)
    kept, ram = dict(zip(models, merged.kept, strict=True)), ram_to_predict(merged.model)
    if args.json:
        size = len(merged.model.to_bytes())
        show_json({"trees": kept, "ram_to_predict": ram, "model_bytes": size})
    else:
        show_table(
            f"Merged into {ram:,} bytes of a budget of {args.ram:,}",
            ("model", "trees", "kept"),
            [(name, model.job.members(), kept[name]) for name, model in models.items()],
        )
    if not merged.model.names:
        say("These models have no names, so their inputs and classes were matched by position.")
    if merged.recoded:
        say(
            f"The order of columns or category codes has changed for {', '.join(merged.recoded)}. "
            f"A board must use those in `smidgen inspect {args.output}`."
        )
    say(f"Saved {args.output}")
    return 0
