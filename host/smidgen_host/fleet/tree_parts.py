"""Where the splits and votes are in a TREE section, so that they can be rewritten."""

import numpy as np

from smidgen_host.reference.ensembles.forest import StoredTree, split_trees
from smidgen_shared.trees import TREE_HEAD


def splits_and_votes(code: np.ndarray, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions of each split's first word, and of each vote."""
    is_vote, splits, start = np.ones(len(code), bool), [], 0
    for words in split_trees(code):
        splits += [start + at for at in StoredTree(words, classes).splits]
        is_vote[start : start + TREE_HEAD] = False
        start += len(words)
    firsts = np.array(splits, np.int64)
    is_vote[firsts] = is_vote[firsts + 1] = False
    return firsts, np.flatnonzero(is_vote)
