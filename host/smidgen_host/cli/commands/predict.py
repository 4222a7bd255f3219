"""smidgen predict"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from smidgen_host.cli.answers import print_answers
from smidgen_host.errors import UserError
from smidgen_host.model_file import SavedModel, load
from smidgen_host.names import Names
from smidgen_host.reference.rows import batches
from smidgen_host.tables import Column, Table, read_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL")
    parser.add_argument("data", type=Path, metavar="DATA", help="columns are matched by name")
    parser.add_argument("--header", action="store_true", help="start with a line of column names")


def run(args: Namespace) -> int:
    model = load(args.model)
    table = read_table(args.data)
    names = model.names or _by_position(model, table)
    features = table.matrix(names.columns)
    if args.header:
        print("prediction,score")
    for _, values in batches(features):
        predictions, scores = model.answers(values)
        print_answers(names.classes, predictions.tolist(), scores.tolist())
    return 0


def _by_position(model: SavedModel, table: Table) -> Names:
    """A model that a board trained knows no names, so the table must hold just its inputs."""
    job = model.job
    inputs = job.channels or job.features
    columns = [Column(name) for name in table.names]
    if len(columns) != inputs:
        raise UserError(
            f"This model has no column names, so {table.path} must hold just its {inputs} inputs, "
            f"in order; it has {len(table.names)} columns."
        )
    return Names(tuple(columns), tuple(map(str, range(job.classes))))
