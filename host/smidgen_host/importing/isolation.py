"""An isolation forest as a detector: a leaf votes by how far its path is from the threshold's."""

import math
from typing import Any

import numpy as np

from smidgen_host.importing.tree_words import threshold_keys, tree_words
from smidgen_host.reference.alarm import FLAGS, HIGHEST, MAY_BE_MISSING, TYPICAL
from smidgen_host.reference.learners.tree import FULL_VOTE
from smidgen_host.reference.rows import TOP
from smidgen_shared.rates import MOST_SCORE, TOP_SCORES

_EVEN_SCORE = (MOST_SCORE + 1) // 2  # of a row whose votes cancel


def isolation_sections(forest: Any) -> dict[str, np.ndarray]:
    features = forest.n_features_in_
    trees = [member.tree_ for member in forest.estimators_]
    # A tree that may use every feature is given them in their own order.
    inputs = [
        drawn if len(drawn) < features else np.arange(features)
        for drawn in forest.estimators_features_
    ]
    # scikit-learn flags a row whose mean path is shorter than this.
    boundary = -math.log2(-forest.offset_) * _mean_path(np.array(forest.max_samples_))
    leads = [
        (boundary - (tree.compute_node_depths() - 1 + _mean_path(tree.n_node_samples)))
        * (tree.children_left < 0)
        for tree in trees
    ]
    scale = FULL_VOTE / max(1, *(np.abs(lead).max() for lead in leads))
    code = [
        tree_words(tree, np.rint(np.outer(lead, [-scale, scale])).clip(0).astype(int), at, features)
        for tree, lead, at in zip(trees, leads, inputs, strict=True)
    ]
    return {
        "TREE": np.concatenate(code),
        "FENC": _open_fences(trees, inputs, features),
        "CALI": _calibration(len(trees)),
    }


def _mean_path(rows: np.ndarray) -> np.ndarray:
    """The paper's c(n): how deep a tree over this many rows would have gone."""
    many = np.maximum(rows, 2)
    length = 2 * (np.log(many - 1) + np.euler_gamma) - 2 * (many - 1) / many
    return np.where(rows > 2, length, rows == 2)


def _open_fences(trees: list[Any], inputs: list[np.ndarray], features: int) -> np.ndarray:
    """No value is out of bounds. The middle threshold stands for a typical value in `explain`."""
    pairs = zip(trees, inputs, strict=True)
    tested = np.concatenate([at[tree.feature[tree.feature >= 0]] for tree, at in pairs])
    keys = np.concatenate([threshold_keys(tree)[tree.feature >= 0] for tree in trees])
    fences = np.zeros((features, 4), np.uint32)
    fences[:, FLAGS], fences[:, HIGHEST] = MAY_BE_MISSING, TOP
    for feature in np.unique(tested):
        fences[feature, TYPICAL] = np.median(keys[tested == feature])
    return fences.ravel()


def _calibration(trees: int) -> np.ndarray:
    """One score, which is then the threshold at any rate.

    Repeated rows can lie exactly on scikit-learn's threshold, where they are normal. So this one
    is raised by what rounding the leaves may add: 4 at worst, and less as errors average out.
    """
    section = np.zeros(TOP_SCORES + 2, np.uint16)
    section[:2] = 1, _EVEN_SCORE + min(4, int(9 / math.sqrt(trees)))
    return section
