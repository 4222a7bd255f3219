"""Trees restated on a row's raw bits, so that an exported module need not prepare the row."""

from dataclasses import dataclass

import numpy as np

from smidgen_host.reference.ensembles.forest import StoredTree
from smidgen_host.reference.model import Model
from smidgen_host.reference.rows import MISSING, TOP, to_keys
from smidgen_shared.job import Job
from smidgen_shared.trees import EQUALS, HIGH_SHIFT, SLOT_MASK, SPLIT

SIGN = 1 << 31  # of a float, and also the key of 0.0
INFINITY = 0x7F800000
TOP_RANK = 0xFFFF
_INT16_KEYS = to_keys(np.arange(-0x8000, 0x8000))

Votes = tuple[int, ...]


@dataclass(frozen=True)
class Split:
    """Whether a value is from `low` to `high`, and the node that comes next in each case.

    The bounds are a float32's bits, or an int16's rank among all 65,536. The float range from 0
    to 0 also holds -0.0. One with `low` above `high` is empty.
    """

    feature: int
    low: int
    high: int
    inside: int
    outside: int
    missing: int


@dataclass(frozen=True)
class RawTree:
    nodes: list[Split | Votes]
    """Children come before their parents, and the root is last."""

    @property
    def leaves(self) -> np.ndarray:
        return np.array([node for node in self.nodes if not isinstance(node, Split)], np.int64)


def is_plain_forest(model: Model) -> bool:
    """Whether comparing and adding is all that this model does."""
    job = model.job
    return job.learner in ("tree", "stump") and not (job.false_alarms or job.window)


def raw_trees(model: Model) -> list[RawTree]:
    return [_restate(tree, model.job) for tree in model.ensemble.trees]


def _restate(tree: StoredTree, job: Job) -> RawTree:
    nodes: list[Split | Votes] = []
    numbers: dict[int, int] = {}
    for at in sorted([*tree.splits, *tree.leaf_at], reverse=True):
        word = tree.code[at]
        numbers[at] = len(nodes)
        if not word & SPLIT:
            votes = tree.votes[:, tree.leaf_at[at]]
            nodes.append(tuple((votes - votes.min()).tolist()))
            continue
        key, equals = tree.code[at + 1], bool(word & EQUALS)
        missing_high, feature = divmod(word & SLOT_MASK, job.features)
        missing_key = TOP if missing_high else MISSING
        sides = numbers[at + 2], numbers[at + (word >> HIGH_SHIFT)]
        low, high, right = (_ranks if job.input == "h" else _bits)(key, equals)
        missing = sides[missing_key != key if equals else missing_key > key]
        nodes.append(Split(feature, low, high, sides[right], sides[not right], missing))
    return RawTree(nodes)


def _ranks(key: int, equals: bool) -> tuple[int, int, bool]:
    """A range, and whether it goes right."""
    below, up_to = (int(_INT16_KEYS.searchsorted(np.uint32(key), end)) for end in ("left", "right"))
    return (below, up_to - 1, False) if equals else (up_to, TOP_RANK, True)


def _bits(key: int, equals: bool) -> tuple[int, int, bool]:
    """The floats from a threshold out to the infinity of its sign are one range of bits."""
    size, sign = abs(key - SIGN), SIGN * (key < SIGN)
    if equals:
        return sign + size, sign + min(size, INFINITY), False
    return sign + size + (not sign), sign + INFINITY, not sign
