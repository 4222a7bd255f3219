"""Filling in a few labels: by M2LID alone, or by its ranks averaged with two pooled models'."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.stats import rankdata
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC

from smidgen_host.m2lid import M2LID
from smidgen_host.m2lid.tasks import COMMON, RARE, UNLABELLED, flag_top

_MOST_LABELS = 1000  # of each class, for the pooled models: the SVM's time grows with their square


@dataclass(frozen=True)
class Labelling:
    given: np.ndarray  # RARE, COMMON or UNLABELLED
    filled: np.ndarray
    scores: np.ndarray  # from 0 to 1; higher is more surely rare

    def worth_labelling(self, count: int) -> np.ndarray:
        """The unlabelled rows that came closest to the other answer, half from each side."""
        unlabelled = np.flatnonzero(self.given == UNLABELLED)
        ranked = unlabelled[np.argsort(self.scores[unlabelled], kind="stable")]
        rare, common = (ranked[self.filled[ranked] == label] for label in (RARE, COMMON))
        turns = np.concatenate([np.arange(len(rare)), np.arange(len(common))])
        return np.concatenate([rare, common[::-1]])[np.argsort(turns, kind="stable")][:count]


def fill_labels(
    views: Sequence[Any],
    labels: np.ndarray,
    tasks: np.ndarray,
    rare_share: float = 0.05,
    *,
    plain: bool = False,
    seed: int = 0,
) -> Labelling:
    """Unless `plain`, the share is of the whole fleet, so that a healthy machine can stay clear."""
    model = M2LID(rare_share, random_state=seed).fit(list(views), labels, tasks)
    if plain:
        return Labelling(labels, model.transduction_, _ranks(model.scores_))
    points, random = side_by_side(model.points_), np.random.default_rng(seed)
    known = np.concatenate(
        [random.permutation(np.flatnonzero(labels == c))[:_MOST_LABELS] for c in (COMMON, RARE)]
    )
    forest = RandomForestClassifier(class_weight="balanced", random_state=seed)
    svm = SVC(class_weight="balanced")
    opinions = (
        model.scores_,
        np.asarray(forest.fit(points[known], labels[known]).predict_proba(points))[:, RARE],
        svm.fit(points[known], labels[known]).decision_function(points),
    )
    scores = np.mean([_ranks(opinion) for opinion in opinions], axis=0)
    unfound = max(0, rare_share * len(labels) - np.sum(labels == RARE))
    share = unfound / max(1, np.sum(labels == UNLABELLED))
    return Labelling(labels, flag_top(scores, labels, np.zeros(len(labels), int), share), scores)


def side_by_side(views: Sequence[Any]) -> Any:
    if any(map(sparse.issparse, views)):
        return sparse.hstack([sparse.csr_matrix(view) for view in views], format="csr")
    return np.hstack(views)


def _ranks(scores: np.ndarray) -> np.ndarray:
    return rankdata(scores) / len(scores)
