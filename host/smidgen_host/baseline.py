"""What scikit-learn makes of the same rows when it has no RAM budget."""

from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, IsolationForest

from smidgen_host.problem import Problem
from smidgen_host.quality import measure_answers
from smidgen_host.reference.rows import batches
from smidgen_shared.job import Job
from smidgen_shared.rates import RATE_UNIT

_MOST_CELLS = 10_000_000  # of training data, which scikit-learn holds in memory several times
_MOST_CATEGORIES = 255
_LARGEST = 1e37


@dataclass(frozen=True)
class Baseline:
    name: str
    rows: int
    quality: dict[str, float | None]


def run_baseline(job: Job, train: Problem, test: Problem) -> Baseline:
    train = thinned(train, _MOST_CELLS // job.features, job.seed)
    fit = _isolation_forest if job.false_alarms else _boosting
    name, answer = fit(job, train)
    parts = [answer(_finite(values)) for _, values in batches(test.rows.features)]
    predictions, scores = (np.concatenate(part) for part in zip(*parts, strict=True))
    return Baseline(name, len(train), measure_answers(job, test, (predictions, scores)))


def thinned(problem: Problem, most: int, seed: int) -> Problem:
    """A random choice of the rows, if there are too many."""
    if len(problem) <= most:
        return problem
    chosen = np.random.default_rng(seed).choice(len(problem), most, replace=False)
    return problem.subset(np.sort(chosen))


def _boosting(job: Job, train: Problem):
    costs = np.column_stack([train.costs_of(answer) for answer in range(job.classes)])
    regrets = (costs - costs.min(axis=1, keepdims=True)).mean(axis=1)
    values = _finite(train.rows.features[:])
    values[:, np.isnan(values).all(axis=0)] = 0
    few = [at for at in job.categorical if len(np.unique(values[:, at])) < _MOST_CATEGORIES]
    booster = HistGradientBoostingClassifier(
        max_leaf_nodes=8,
        categorical_features=few or None,  # pyright: ignore[reportArgumentType]
        early_stopping=False,  # pyright: ignore[reportArgumentType]
        random_state=job.seed,
    )
    matter = regrets > 0
    weights = regrets[matter] / regrets[matter].mean()
    booster.fit(values[matter], costs.argmin(axis=1)[matter], sample_weight=weights)
    return "HistGradientBoosting", lambda rows: (booster.predict(rows), np.zeros(len(rows)))


def _isolation_forest(job: Job, train: Problem):
    rate = job.false_alarms / RATE_UNIT
    forest = IsolationForest(contamination=rate, random_state=job.seed)  # pyright: ignore[reportArgumentType]
    forest.fit(_finite(train.rows.features[:]))

    def answer(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores = -forest.decision_function(rows)
        return (scores > 0).astype(int), scores

    return "IsolationForest", answer


def _finite(values: np.ndarray) -> np.ndarray:
    return values.clip(-_LARGEST, _LARGEST)
