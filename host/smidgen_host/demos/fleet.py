"""Find a rare fault on six simulated pumps, from one labelled example on each of three."""

import tempfile
from argparse import Namespace
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from smidgen_host.cli.console import show_table
from smidgen_host.cli.running import connect
from smidgen_host.files import write_whole
from smidgen_host.fleet.border_plot import draw_borders
from smidgen_host.fleet.distilling import MISS_COST, for_each_task, for_fleet
from smidgen_host.fleet.labelling import fill_labels
from smidgen_host.fleet.shapes import SHAPES, find_borders
from smidgen_host.m2lid.tasks import COMMON, RARE, UNLABELLED, rows_by_task
from smidgen_host.model_file import SavedModel
from smidgen_host.names import Names
from smidgen_host.tables import Column

_PUMPS, _ROWS, _RAM = 6, 400, 32 * 1024
_INPUTS = [f"{sensor} {number}" for sensor in ("vibration", "current") for number in range(1, 5)]
_NAMES = Names(tuple(map(Column, _INPUTS)), ("ok", "fault"))
_BOARD_FILE = "fleet-demo.smg"


def run(args: Namespace) -> int:
    random = np.random.default_rng(0)
    pumps, truth = np.arange(_PUMPS).repeat(_ROWS), 1 * (np.arange(_PUMPS * _ROWS) % 20 == 0)
    level, gain = random.normal(20, 2, (_PUMPS, 8)), random.uniform(0.5, 2, (_PUMPS, 8))
    noise = random.normal(size=(2, len(pumps), 8))
    values, later = (level[pumps] + gain[pumps] * (noise + 1.8 * truth[:, None])).astype("f")
    labels = np.where((np.arange(len(pumps)) % _ROWS < 20) & (pumps < 3), truth, UNLABELLED)
    known = labels != UNLABELLED
    print(f"{_PUMPS} simulated pumps, each with its own levels, log {_ROWS} rows from two sensors.")
    print(
        f"Only {np.sum(labels == RARE)} faults and {np.sum(labels == COMMON)} normal rows", end=""
    )
    print(" are labelled, and three pumps have no label at all.\n")

    filled = fill_labels(np.hsplit(values, 2), labels, pumps).filled
    print(f"Filled in the rest, with an F1 of {f1_score(truth[~known], filled[~known]):.2f}.\n")
    costs = np.where(filled == RARE, MISS_COST, 1)
    choices = {
        "the few labels": [for_fleet(values[known], labels[known], costs[known], _NAMES, _RAM)],
        "filled in, one for the fleet": [for_fleet(values, filled, costs, _NAMES, _RAM)],
        "filled in, one per pump": list(for_each_task(values, filled, costs, pumps, _NAMES, _RAM)),
    }
    agrees = _test(args, choices, later, truth, pumps)
    _draw()
    return 0 if agrees else 1


def _test(
    args: Namespace,
    choices: dict[str, list[SavedModel]],
    values: np.ndarray,
    truth: np.ndarray,
    pumps: np.ndarray,
) -> bool:
    table, mismatches = [], 0
    with connect(args) as board, tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, _BOARD_FILE)) if args.on == "unix" else _BOARD_FILE
        for name, models in choices.items():
            answers = np.empty_like(truth)
            groups = rows_by_task(pumps) if len(models) > 1 else [slice(None)]
            for model, rows in zip(models, groups, strict=True):
                if board:
                    board.put(model, path)
                answers[rows] = (board or model).predict(values[rows])
                mismatches += np.sum(answers[rows] != model.predict(values[rows]))
            found, alarms = answers[truth == RARE].sum(), answers[truth == COMMON].sum()
            table.append(
                (name, f"{found} of {truth.sum()}", alarms, f"{f1_score(truth, answers):.2f}")
            )
    head = ("model learned from", "faults found", "false alarms", "F1")
    show_table(f"32K models on {len(truth):,} new, raw rows, on {args.on}", head, table)
    if board:
        print(f"Predictions that differ from NumPy's: {mismatches}.\n")
    if board and args.on != "unix":
        print(f"The board keeps the last model as {_BOARD_FILE}.\n")
    return not mismatches


def _draw() -> None:
    shapes = {name: find_borders(name, seed=0) for name in SHAPES}
    shares = ", ".join(f"{name} {found.on_outline(20):.0%}" for name, found in shapes.items())
    print("M2LID also ranks rows by how near they lie to the border of a rare class.")
    print(f"Of its top 20, these are on the outline: {shares}.")
    path = Path(tempfile.mkdtemp(prefix="smidgen-"), "borders.png")
    write_whole(path, draw_borders(shapes))
    print(f"The plot is {path}")
