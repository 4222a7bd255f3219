"""Which scikit-learn models can be imported, and the model that each becomes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, IsolationForest, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from smidgen_host.errors import UserError
from smidgen_host.importing.isolation import isolation_sections
from smidgen_host.importing.tree_words import MOST_WEIGHT, tree_words
from smidgen_host.model_file import SavedModel
from smidgen_host.names import Names
from smidgen_host.problem import DETECTOR_CLASSES, make_job
from smidgen_host.reference.model import Model
from smidgen_host.tables.columns import Column, positional_names
from smidgen_shared.job import Job
from smidgen_shared.rates import stored_rate
from smidgen_shared.trees import MOST_REACH

_KINDS = (DecisionTreeClassifier, RandomForestClassifier, ExtraTreesClassifier, IsolationForest)
_AMPLE_RAM = 1 << 29


def from_sklearn(
    estimator: Any, *, feature_names: Sequence[str] | None = None, input: str = "float32"
) -> SavedModel:
    """A fitted decision tree, random forest, extra trees or isolation forest, for a board.

    The model predicts positions in `estimator.classes_`, or 1 for an outlier and 0 otherwise.
    It gives scikit-learn's answers, apart from near-ties: docs/estimators.md has the bounds.
    `input` is the board's type of row, "float32" or "int16".
    """
    _check_importable(estimator)
    detects = isinstance(estimator, IsolationForest)
    classes = DETECTOR_CLASSES if detects else tuple(map(str, estimator.classes_))
    members = getattr(estimator, "estimators_", [estimator])
    job = _job(estimator.n_features_in_, len(classes), members, input)
    names = Names(_columns(estimator, feature_names), classes)
    if not detects:
        return SavedModel(Model(job, {"TREE": _soft_votes(members, job.features)}), names)
    # The rate only marks the model as a detector: its threshold is the forest's own.
    share = 0.01 if estimator.contamination == "auto" else estimator.contamination
    job.false_alarms = stored_rate(float(np.clip(share, 0.00001, 0.25)))
    return SavedModel(Model(job, isolation_sections(estimator)), names)


def _check_importable(estimator: Any) -> None:
    kind = type(estimator).__name__
    base = next((base for base in _KINDS if isinstance(estimator, base)), None)
    if base is None:
        hint = ""
        if hasattr(estimator, "steps"):
            hint = " A board cannot run a pipeline's other steps: fit the trees on raw values."
        elif hasattr(estimator, "best_estimator_"):
            hint = " Pass its best_estimator_."
        kinds = ", ".join(base.__name__ for base in _KINDS)
        raise UserError(f"from_sklearn takes one of {kinds}, not a {kind}.{hint}")
    for method in ("predict", "predict_proba", "decision_function", "score_samples"):
        if getattr(type(estimator), method, None) is not getattr(base, method, None):
            raise UserError(f"{kind} has a {method} of its own, which a board cannot follow.")
    if not hasattr(estimator, "tree_") and not hasattr(estimator, "estimators_"):
        raise UserError(f"This {kind} is not fitted yet. Call its fit first.")
    if getattr(estimator, "n_outputs_", 1) != 1:
        raise UserError(f"This {kind} has several outputs. Fit one model for each.")


def _job(features: int, classes: int, members: list[Any], input: str) -> Job:
    # The settings for training are never used, but a model file must hold valid ones.
    job = make_job("bagging", features, classes, _AMPLE_RAM, rounds=len(members), input=input)
    job.method, job.trained, job.ram = "imported", len(members), 0
    return job


def _columns(estimator: Any, names: Sequence[str] | None) -> tuple[Column, ...]:
    count = estimator.n_features_in_
    found = getattr(estimator, "feature_names_in_", positional_names(count))
    titles = [str(name) for name in (found if names is None else names)]
    if len(titles) != count or len(set(titles)) != count:
        raise UserError(f"feature_names must hold {count} different names, one for each input.")
    return tuple(map(Column, titles))


def _soft_votes(members: list[Any], features: int) -> np.ndarray:
    """Only differences between classes count, so a leaf's least likely class needs no word."""
    scale = min(MOST_WEIGHT, (MOST_REACH - 1) // len(members))
    code = []
    for member in members:
        shares = member.tree_.value[:, 0]
        votes = np.rint(scale * (shares - shares.min(axis=1, keepdims=True))).astype(int)
        code.append(tree_words(member.tree_, votes, np.arange(features), features))
    return np.concatenate(code)
