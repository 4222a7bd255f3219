"""One scikit-learn tree as the words of a TREE section."""

from typing import Any

import numpy as np

from smidgen_host.errors import UserError
from smidgen_host.reference.rows import to_keys
from smidgen_shared.trees import HIGH_SHIFT, MORE, SPLIT, TREE_HEAD

MOST_WEIGHT = 0xFFFF
_LONGEST_JUMP = 0xFFFF


def threshold_keys(tree: Any) -> np.ndarray:
    """scikit-learn compares a float32 with a float64, so the float32 at or below it is exact."""
    with np.errstate(over="ignore"):
        nearest = tree.threshold.astype(np.float32)
        below = np.nextafter(nearest, np.float32(-np.inf))
    return to_keys(np.where(nearest > tree.threshold, below, nearest))


def tree_words(tree: Any, votes: np.ndarray, inputs: np.ndarray, features: int) -> np.ndarray:
    """`votes` is node x class, and `inputs` gives the model's feature for each of the tree's."""
    slots = (inputs[tree.feature.clip(0)] + features * (tree.missing_go_to_left == 0)).tolist()
    keys = threshold_keys(tree).tolist()
    lefts, rights = tree.children_left.tolist(), tree.children_right.tolist()
    subtrees: dict[int, list[int]] = {}
    for node in reversed(range(tree.node_count)):  # children are numbered after their parent
        if lefts[node] < 0:
            subtrees[node] = _leaf(votes[node].tolist())
            continue
        left, right = subtrees.pop(lefts[node]), subtrees.pop(rights[node])
        jump = 2 + len(left)
        if left == right:
            subtrees[node] = left
        elif jump <= _LONGEST_JUMP:
            subtrees[node] = [SPLIT | jump << HIGH_SHIFT | slots[node], keys[node], *left, *right]
        else:
            raise UserError(
                f"A tree of {tree.n_leaves:,} leaves is too large: a branch may take up to "
                f"{4 * _LONGEST_JUMP // 1024} KB. Fit it again with max_depth or max_leaf_nodes."
            )
    reach = votes[tree.children_left < 0].max()
    return np.array([TREE_HEAD + len(subtrees[0]), reach, *subtrees[0]], np.uint32)


def _leaf(votes: list[int]) -> list[int]:
    """A word for each class that gets a vote, and always at least one."""
    words = [vote << HIGH_SHIFT | label for label, vote in enumerate(votes) if vote] or [0]
    return [word | MORE for word in words[:-1]] + words[-1:]
