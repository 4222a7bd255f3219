"""smidgen predict"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from smidgen_host.cli import options
from smidgen_host.cli.answers import cell, print_answers
from smidgen_host.cli.commands.threshold import adjust_detector
from smidgen_host.cli.console import say
from smidgen_host.cli.windowing import cut_table, log_columns
from smidgen_host.errors import UserError
from smidgen_host.model_file import SavedModel, load
from smidgen_host.names import Names
from smidgen_host.reference.rows import batches
from smidgen_host.tables import Column, Matrix, Table, match_label, read_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL")
    parser.add_argument("data", type=Path, metavar="DATA", help="columns are matched by name")
    parser.add_argument("--header", action="store_true", help="start with a line of column names")
    parser.add_argument(
        "--explain", action="store_true", help="add a column: the inputs to blame for each alarm"
    )
    parser.add_argument("--group", metavar="COL", help="the recording, which no window spans")
    options.add_false_alarms(parser, "default: the model's own")


def run(args: Namespace) -> int:
    model = load(args.model)
    if args.explain or args.false_alarms:
        adjust_detector(model, args)
    table = read_table(args.data)
    names = model.names or _by_position(model, table)
    features, job = table.matrix(names.columns), model.job
    _mention_blind_spots(names, features)
    if args.group and not job.window:
        raise UserError(f"--group keeps windows apart, and {args.model} has no window.")
    if job.window:
        remembered = names.group and match_label(names.group, table.names) is not None
        group = args.group or (names.group if remembered else None)
        features = cut_table(table, features, job.window, job.step, group).features()
    if args.header:
        print("prediction,score" + ",because" * args.explain)
    for _, values in batches(features):
        predictions, scores = model.answers(values)
        columns = scores.tolist()
        if args.explain:
            reasons = _reasons(model, names, values, predictions)
            columns = [
                f"{score},{cell(reason)}" for score, reason in zip(columns, reasons, strict=True)
            ]
        print_answers(names.classes, predictions.tolist(), columns)
    return 0


def _mention_blind_spots(names: Names, features: Matrix) -> None:
    """Where the answers rest on values that say nothing to the model."""
    unseen_codes = [np.nan if c.categories is None else len(c.categories) for c in names.columns]
    counts = [
        ((values == np.array(unseen_codes, np.float32)).sum(axis=0), np.isnan(values).sum(axis=0))
        for _, values in batches(features)
    ]
    rows = features.shape[0]
    for column, unseen, missing in zip(names.columns, *np.sum(counts, axis=0), strict=True):
        if unseen:
            known = ", ".join((column.categories or ())[:8])
            say(f"{column.name}: {unseen:,} of {rows:,} values are unlike training's ({known})")
        if missing == rows:
            say(f"{column.name}: every value is missing")


def _reasons(model: SavedModel, names: Names, values: np.ndarray, alarms: np.ndarray) -> list[str]:
    reasons, flagged = [""] * len(values), np.flatnonzero(alarms)
    titles = names.feature_names(model.job)
    for row, features in zip(flagged, model.explain(values[flagged]), strict=True):
        reasons[row] = "; ".join(titles[feature] for feature in features)
    return reasons


def _by_position(model: SavedModel, table: Table) -> Names:
    """A model that a board trained knows no names, so the table must hold just its inputs."""
    job = model.job
    inputs = job.channels or job.features
    columns = [Column(name) for name in table.names if name not in log_columns(table)]
    if len(columns) != inputs:
        raise UserError(
            f"This model has no column names, so {table.path} must hold just its {inputs} inputs, "
            f"in order; it has {len(table.names)} columns."
        )
    return Names(tuple(columns), tuple(map(str, range(job.classes))))
