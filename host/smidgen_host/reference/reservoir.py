"""The reservoir rejection sampler: keep the rows with the largest log(weight) - log(u)."""

from dataclasses import dataclass

import numpy as np

from smidgen_host.reference.fixed import DRAW_MASK, NEVER, OCTAVE, draw, exp2, log2

TOTAL_WEIGHT = 1 << 15
_BATCH = 1 << 15  # draws that stay in the processor's cache


@dataclass(frozen=True)
class Kept:
    """The contents of a reservoir, best first."""

    numbers: np.ndarray
    priorities: np.ndarray
    weights: np.ndarray  # as logarithms
    offered: int  # rows that had a chance

    def first(self, count: int) -> "Kept":
        best = slice(count)
        return Kept(self.numbers[best], self.priorities[best], self.weights[best], self.offered)


def priorities(draws: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights + 30 * OCTAVE - log2(draws | 1)


def select(key: int, weights: np.ndarray, capacity: int, floor: int = 0) -> Kept:
    """What a reservoir holds after seeing rows with these log weights, numbered from 0."""
    numbers = best = np.empty(0, np.int64)
    start = 0
    while start < len(weights):
        stop = start + min(_BATCH, max(start, 4 * capacity))
        batch = weights[start:stop]
        draws = draw(key, np.arange(start, start + len(batch), dtype=np.uint32) & DRAW_MASK)
        # A float's bits are its logarithm to within 0.09 octaves, and never above it. That
        # rules out nearly every row for the price of one cast.
        rough = (draws.view(np.int32).astype(np.float32).view(np.int32) >> 11) - batch
        hopeful = np.flatnonzero(rough <= (127 + 30) * OCTAVE + 8 - floor)
        hopeful = hopeful[batch[hopeful] != NEVER]
        exact = priorities(draws[hopeful], batch[hopeful])
        numbers = np.concatenate([numbers, start + hopeful[exact >= floor]])
        best = np.concatenate([best, exact[exact >= floor]])
        start = stop
        if len(best) >= 2 * capacity or start >= len(weights):
            order = np.argsort(-best, kind="stable")[:capacity]
            numbers, best = numbers[order], best[order]
            if len(best) == capacity:
                floor = int(best[-1])
    offered = int(np.count_nonzero(weights != NEVER))
    return Kept(numbers, best, weights[numbers].astype(np.int64), offered)


def thin(kept: Kept, sample: int, z: int = 0) -> tuple[Kept, int]:
    """Drop the runner-up, or a third of rows that all fit. Return the rest and log Z."""
    count = min(sample, len(kept.numbers) if z else kept.offered - kept.offered // 3)
    if count < len(kept.numbers):
        z = int(kept.priorities[count])
    return kept.first(count), z


def weigh(weights: np.ndarray, z: int) -> np.ndarray:
    """How much each kept row counts: max(cost, Z), scaled so that the sum fits TOTAL_WEIGHT."""
    if not len(weights):
        return weights
    raised = np.maximum(weights, z)
    shares = exp2(raised.max() - raised)
    divisor = max(9, int(shares.sum()) // (TOTAL_WEIGHT - len(shares)) + 1)
    return np.maximum(1, shares // divisor)
