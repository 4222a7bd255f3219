"""Acceptance by the Z-value of the members' estimates (figure 4 of the sampling paper)."""

from collections.abc import Iterable

import numpy as np

from smidgen_host.reference.ensembles.forest import Forest
from smidgen_host.reference.fixed import OCTAVE, exp2, log2
from smidgen_shared.gauss import tail_weight

_MOST_Z = 2047  # in 256ths
_TAILS = np.array([tail_weight(z) for z in range(_MOST_Z + 1)], np.int32)


class Confidence:
    """Follows each row's best two actions, and asks the old members again only if they change."""

    def __init__(self, forest: Forest, rows: int) -> None:
        self.forest = forest
        self.totals = np.zeros((forest.job.classes, rows), np.int32)
        self.squares = np.zeros(rows, np.int64)  # of each member's difference between the two
        self.asked = 0

    def weights(self, batches: Iterable[tuple[int, np.ndarray]]) -> np.ndarray:
        """Log weights, given the position and keys of each batch of the rows."""
        members = len(self.forest.trees)
        weights = np.empty(len(self.squares), np.int32)
        for start, keys in batches:
            span = slice(start, start + len(keys))
            leads = self._update(keys, self.totals[:, span], self.squares[span])
            weights[span] = _TAILS[z_values(leads, self.squares[span], members)]
        self.asked = members
        return weights

    def _update(self, keys: np.ndarray, totals: np.ndarray, squares: np.ndarray) -> np.ndarray:
        before = _best_two(totals)
        for votes in self.forest.member_votes(keys, self.asked):
            totals += votes
            squares += _difference(votes, before) ** 2
        pairs = _best_two(totals)
        stale = np.flatnonzero((pairs != before).any(axis=0))
        if len(stale):
            every = self.forest.member_votes(keys[stale])
            squares[stale] = sum(_difference(votes, pairs[:, stale]) ** 2 for votes in every)
        return np.abs(_difference(totals, pairs))


def z_values(leads: np.ndarray, squares: np.ndarray, members: int) -> np.ndarray:
    """256 times the mean difference over its standard error, from their sum and squares."""
    if members < 2:
        return np.zeros_like(leads)
    means = leads // members
    scatter = squares - 2 * means * leads + members * means * means
    large = scatter >= 1 << 29
    log_scatter = log2(np.maximum(scatter >> 15 * large, 1)) + 15 * OCTAVE * large
    logs = log2(np.maximum(leads, 1)) + (log2(members - 1) - log2(members) - log_scatter >> 1)
    found = np.minimum(exp2(np.maximum(3 * OCTAVE - logs, 0)) >> 4, _MOST_Z)
    return found * (leads > 0)


def _best_two(totals: np.ndarray) -> np.ndarray:
    """Each row's two leading actions, in the order of their numbers."""
    if len(totals) == 2:
        return np.broadcast_to(np.arange(2)[:, None], totals.shape)
    return np.sort(np.argsort(-totals, axis=0, kind="stable")[:2], axis=0)


def _difference(votes: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    first, second = votes if len(votes) == 2 else np.take_along_axis(votes, pairs, axis=0)
    return (first - second).astype(np.int64)
