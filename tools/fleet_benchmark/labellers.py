"""F1 of the rare class on the unlabelled rows, for each way of filling them in."""

from dataclasses import replace
from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC

from smidgen_host.fleet.labelling import fill_labels, side_by_side
from smidgen_host.m2lid import M2LID
from smidgen_host.m2lid.tasks import COMMON, RARE, UNLABELLED, flag_top, rows_by_task
from tools.fleet_benchmark.datasets import DATASETS, RARE_SHARE, Trial
from tools.fleet_benchmark.report import Settings, print_means

_MORE_LABELS = 20
_VARIANTS = {
    "M2LID, K = 20": {},
    "no view consistency (alpha = 0)": {"alpha": 0},
    "no task consistency (beta = 0)": {"beta": 0},
    "no coupling (lambda = 0)": {"coupling": 0},
    **{f"K = {count}": {"n_neighbors": count} for count in range(30, 100, 10)},
    **{f"after sweep {count}": {"max_iter": count} for count in (1, 2, 3)},
}


def report_baselines(settings: Settings) -> None:
    print_means("F1", _baselines, list(DATASETS), settings)


def report_ablations(settings: Settings) -> None:
    print_means("F1", _ablations, list(DATASETS), settings)


def report_labels(settings: Settings) -> None:
    print_means("F1", _other_labels, ["SKAB", "HAPT", "Digits"], settings)


def _f1(trial: Trial, filled: np.ndarray) -> float:
    unlabelled = trial.labels == UNLABELLED
    return float(f1_score(trial.seen.truth[unlabelled], filled[unlabelled]))


def _f1_of_top(trial: Trial, scores: np.ndarray) -> float:
    return _f1(trial, flag_top(scores, trial.labels, trial.seen.tasks, RARE_SHARE))


def _m2lid(trial: Trial, **settings: Any) -> M2LID:
    return M2LID(RARE_SHARE, **settings).fit(trial.seen.views, trial.labels, trial.seen.tasks)


def _scores(model: Any, points: Any, labels: np.ndarray) -> np.ndarray:
    known = np.flatnonzero(labels != UNLABELLED)
    fitted: Any = clone(model)
    fitted.fit(points[known], labels[known])
    if hasattr(fitted, "decision_function"):
        return fitted.decision_function(points)
    return fitted.predict_proba(points)[:, RARE]


def _baselines(trial: Trial) -> dict[str, float]:
    fleet, labels, model = trial.seen, trial.labels, _m2lid(trial)
    points, blend = side_by_side(model.points_), fill_labels(fleet.views, labels, fleet.tasks)
    weighted = {
        "logistic": LogisticRegression(class_weight="balanced", max_iter=1000),
        "forest": RandomForestClassifier(class_weight="balanced", random_state=0),
        "RBF SVM": SVC(class_weight="balanced"),
    }
    scores = {"the same, flagging 5% of each task": blend.scores, "M2LID": model.scores_}
    for name, baseline in weighted.items():
        own = scores[f"{name}, per task"] = np.empty(len(labels))
        for rows in rows_by_task(fleet.tasks):
            own[rows] = _scores(baseline, points[rows], labels[rows])
        scores[f"{name}, pooled"] = _scores(baseline, points, labels)
    for name, sampler in {
        "oversampled": RandomOverSampler(random_state=0),
        "undersampled": RandomUnderSampler(random_state=0),
        "SMOTE": SMOTE(random_state=0, k_neighbors=min(5, int(np.sum(labels == RARE)) - 1)),
    }.items():
        resampled = make_pipeline(sampler, RandomForestClassifier(random_state=0))
        scores[f"forest, pooled, {name}"] = _scores(resampled, points, labels)
    for count in (7, 20):
        spreading = LabelSpreading("knn", n_neighbors=count, alpha=0.9, max_iter=1000)
        spread = spreading.fit(points, labels).label_distributions_
        scores[f"label spreading, pooled, {count} neighbours"] = spread[:, RARE]
    found = {name: _f1_of_top(trial, values) for name, values in scores.items()}
    return {"default blend": _f1(trial, blend.filled), **found}


def _ablations(trial: Trial) -> dict[str, float]:
    models = {name: _m2lid(trial, **settings) for name, settings in _VARIANTS.items()}
    found = {name: _f1(trial, model.transduction_) for name, model in models.items()}
    usual = next(iter(models.values()))
    found["equal view weights"] = _f1_of_top(trial, usual.view_scores_.mean(axis=1))
    objective = np.array(_m2lid(trial, max_iter=4, tol=0).objective_)
    for sweep, fall in enumerate(1 - objective[1:] / objective[:-1], 1):
        found[f"relative fall of the objective, sweep {sweep}"] = fall
    return found | {"sweeps to converge": usual.n_iter_}


def _other_labels(trial: Trial) -> dict[str, float]:
    """What a wrong share, more labels, or a task with no rare rows does to the default."""

    def fill(trial: Trial, share: float = RARE_SHARE, plain: bool = False):
        return fill_labels(trial.seen.views, trial.labels, trial.seen.tasks, share, plain=plain)

    fleet, first = trial.seen, fill(trial)
    found = {
        "default blend": _f1(trial, first.filled),
        "rare share halved": _f1(trial, fill(trial, RARE_SHARE / 2).filled),
        "rare share doubled": _f1(trial, fill(trial, RARE_SHARE * 2).filled),
    }
    anywhere = np.random.default_rng(0).permutation(np.flatnonzero(trial.labels == UNLABELLED))
    for name, rows in {
        "at random": anywhere,
        "by --next": first.worth_labelling(_MORE_LABELS),
    }.items():
        labels, asked = trial.labels.copy(), rows[:_MORE_LABELS]
        labels[asked] = fleet.truth[asked]
        more = fill(replace(trial, labels=labels))
        found[f"{_MORE_LABELS} more labels, {name}"] = _f1(trial, more.filled)
    kept = np.flatnonzero((fleet.tasks > 0) | (fleet.truth == COMMON))
    healthy = replace(trial, seen=fleet[kept], labels=trial.labels[kept])
    for name, plain in (("blend", False), ("M2LID", True)):
        filled = fill(healthy, float(healthy.seen.truth.mean()), plain).filled
        found[f"one task has no rare rows: {name}"] = _f1(healthy, filled)
    return found
