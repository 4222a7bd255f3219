"""F1 on held-out recordings, of models that answer on MicroPython's unix port."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import f1_score

from smidgen_host.board.board import Board
from smidgen_host.fleet.distilling import MISS_COST, for_each_task, for_fleet
from smidgen_host.fleet.labelling import fill_labels
from smidgen_host.fleet.merging import merge
from smidgen_host.m2lid.tasks import RARE, UNLABELLED, rows_by_task
from smidgen_host.model_file import SavedModel
from smidgen_host.names import Names
from smidgen_host.tables.columns import Column
from tools.fleet_benchmark.datasets import Fleet, Trial
from tools.fleet_benchmark.report import Settings, print_means

_RAM = 32 * 1024
_SMALL_RAM = 8 * 1024
_BALANCING_COST = 19

Models = dict[str, Sequence[SavedModel]]  # for each row of the table, one model or one a task


def report_distilling(settings: Settings) -> None:
    _report(_distilled, settings)


def report_merging(settings: Settings) -> None:
    _report(_merged, settings)


def _report(make: Callable[[Trial], Models], settings: Settings) -> None:
    with Board("unix") as board, TemporaryDirectory() as folder:

        def f1(models: Sequence[SavedModel], fleet: Fleet) -> float:
            values, answers = _values(fleet), np.empty_like(fleet.truth)
            groups = rows_by_task(fleet.tasks) if len(models) > 1 else [slice(None)]
            for model, rows in zip(models, groups, strict=True):
                board.put(model, str(Path(folder, "model.smg")))
                answers[rows] = board.predict(values[rows])
            return float(f1_score(fleet.truth, answers))

        def measure(trial: Trial) -> dict[str, float]:
            return {name: f1(models, trial.held_out) for name, models in make(trial).items()}

        print_means("held-out F1", measure, ["SKAB", "HAPT", "Digits"], settings)


def _values(fleet: Fleet) -> np.ndarray:
    return np.hstack(fleet.views).astype(np.float32)


def _names(values: np.ndarray) -> Names:
    return Names(tuple(Column(f"x{at}") for at in range(values.shape[1])), ("common", "rare"))


def _train(values: np.ndarray, labels: np.ndarray, cost: float = MISS_COST) -> SavedModel:
    return for_fleet(values, labels, np.where(labels == RARE, cost, 1), _names(values), _RAM)


def _distilled(trial: Trial) -> Models:
    fleet, labels = trial.seen, trial.labels
    values, filled = _values(fleet), fill_labels(fleet.views, labels, fleet.tasks).filled
    known, costs = labels != UNLABELLED, np.where(filled == RARE, MISS_COST, 1)
    own = [rows[known[rows]] for rows in rows_by_task(fleet.tasks)]
    each = for_each_task(values, filled, costs, fleet.tasks, _names(values), _RAM)
    return {
        "distilled, for the fleet": [_train(values, filled)],
        "distilled, per task": list(each),
        "few labels, pooled": [_train(values[known], labels[known])],
        "few labels, pooled, a miss costs 19": [
            _train(values[known], labels[known], _BALANCING_COST)
        ],
        "few labels, per task": [_train(values[rows], labels[rows]) for rows in own],
        "few labels, per task, a miss costs 19": [
            _train(values[rows], labels[rows], _BALANCING_COST) for rows in own
        ],
        "every true label, pooled": [_train(values, fleet.truth)],
    }


def _merged(trial: Trial) -> Models:
    values, truth = _values(trial.seen), trial.seen.truth
    own = [_train(values[rows], truth[rows]) for rows in rows_by_task(trial.seen.tasks)]
    named = {str(task): model for task, model in enumerate(own)}
    return {
        "each board's own model": own,
        "the next board's model": own[1:] + own[:1],
        "merged, 32K": [merge(named, _RAM).model],
        "merged, 8K": [merge(named, _SMALL_RAM).model],
        "trained on all the rows": [_train(values, truth)],
    }
