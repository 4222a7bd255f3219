"""smidgen inspect"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from smidgen_host.cli import options
from smidgen_host.cli.console import figure, show_json, show_table
from smidgen_host.model_file import load
from smidgen_host.summary import facts, ram_by_use


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL")
    options.add_json(parser)


def run(args: Namespace) -> int:
    model = load(args.model)
    names = model.names
    columns = names.columns if names else ()
    if args.json:
        show_json(
            facts(model)
            | {
                "ram_by_use": ram_by_use(model.job),
                "class_names": names.classes if names else None,
                "columns": [{"name": c.name, "categories": c.categories} for c in columns],
            }
        )
        return 0
    rows = [
        (name.replace("_", " "), value if isinstance(value, str) else figure(value))
        for name, value in facts(model).items()
    ]
    show_table(str(args.model), (), rows)
    if uses := ram_by_use(model.job):
        show_table("RAM for training", ("use", "bytes"), [(u, figure(n)) for u, n in uses.items()])
    if names:
        show_table("Classes, as `predict` numbers them", (), enumerate(names.classes))
        kinds = [
            ", ".join(f"{code}={name}" for code, name in enumerate(c.categories or ())) or "number"
            for c in columns
        ]
        inputs = [(at, c.name, kinds[at]) for at, c in enumerate(columns)]
        show_table("Inputs, in the order of the board's row", (), inputs)
    return 0
