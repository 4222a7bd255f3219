"""A number's rank among its bins, from 0 to TOP_RANK: what linear models multiply."""

import numpy as np

from smidgen_host.reference.rows import TOP
from smidgen_shared.trees import RANK_BITS

TOP_RANK = (1 << RANK_BITS) - 1
MIDDLE_RANK = 64
FIRST_BIN = 2  # of those in the training range


def ranks(edges: np.ndarray) -> np.ndarray:
    """By feature and bin: even steps over the training range. Missing is in the middle."""
    steps = (edges[:, :-1] != TOP).sum(axis=1, keepdims=True) - 1 - FIRST_BIN
    found = (np.arange(edges.shape[1]) - FIRST_BIN) * TOP_RANK // np.maximum(steps, 1)
    found = np.where(steps > 0, np.clip(found, 0, TOP_RANK), MIDDLE_RANK)
    found[:, 0] = MIDDLE_RANK
    return found
