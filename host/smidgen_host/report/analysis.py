"""The measurements that only the report needs."""

import copy

import numpy as np

from smidgen_host.baseline import thinned
from smidgen_host.problem import Problem
from smidgen_host.quality import measure_answers
from smidgen_host.reference.model import Model
from smidgen_host.reference.training import fit
from smidgen_shared.job import Job

_CURVE_POINTS = 8
_MOST_SHUFFLED_ROWS = 20_000
_FEWEST_SHUFFLED_ROWS = 50
_SHUFFLED_CELLS = 400_000_000  # scored over all features, which takes some seconds


def quality_by_round(job: Job, train: Problem, test: Problem) -> dict[int, dict[str, float | None]]:
    """With fewer rounds than the job has. Each is fitted anew, as a threshold depends on all."""
    found = {}
    for rounds in np.unique(np.geomspace(1, job.rounds, _CURVE_POINTS).round())[:-1]:
        shorter = copy.copy(job)
        shorter.rounds, shorter.trained = int(rounds), 0
        answers = fit(shorter, train.rows).answers(test.rows.features)
        found[shorter.rounds] = measure_answers(job, test, answers)
    return found


def importances(model: Model, test: Problem) -> tuple[np.ndarray, int]:
    """What shuffling each feature does, and among how many rows.

    For a classifier that is the rise in cost, and for a detector the mean change of the score.
    """
    job = model.job
    effort = job.features**2 * (job.rounds * job.sample // 16 if job.learner == "nearest" else 1)
    most = np.clip(_SHUFFLED_CELLS // max(effort, 1), _FEWEST_SHUFFLED_ROWS, _MOST_SHUFFLED_ROWS)
    test = thinned(test, int(most), job.seed)
    values = np.array(test.rows.features[:])
    predictions, scores = model.answers(values)
    random, effects = np.random.default_rng(job.seed), np.empty(job.features)
    for feature in range(job.features):
        column = values[:, feature].copy()
        values[:, feature] = random.permutation(column)
        new_predictions, new_scores = model.answers(values)
        values[:, feature] = column
        if model.alarm:
            effects[feature] = np.abs(new_scores - scores).mean()
        else:
            effects[feature] = (test.costs_of(new_predictions) - test.costs_of(predictions)).sum()
    return effects, len(test)


def confusion(test: Problem, predictions: np.ndarray) -> np.ndarray:
    """Rows by true class and answer."""
    classes = len(test.names.classes)
    cells = test.rows.labels.astype(np.int64) * classes + predictions
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)
