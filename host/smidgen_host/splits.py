"""Holding rows out for testing. Each function says which rows are held out."""

import numpy as np


def at_random(labels: np.ndarray, share: float, seed: int) -> np.ndarray:
    """The same share of every class, leaving each at least one row to train on."""
    random, held_out = np.random.default_rng(seed), np.zeros(len(labels), bool)
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        count = min(round(share * len(rows)), len(rows) - 1)
        held_out[random.choice(rows, count, replace=False)] = True
    return held_out


def latest(times: np.ndarray, share: float) -> np.ndarray:
    held_out = np.zeros(len(times), bool)
    held_out[np.argsort(times, kind="stable")[len(times) - round(share * len(times)) :]] = True
    return held_out


def by_group(groups: np.ndarray, share: float, seed: int) -> np.ndarray:
    """Whole groups, chosen at random."""
    names = np.random.default_rng(seed).permutation(np.unique(groups))
    return np.isin(groups, names[: min(max(1, round(share * len(names))), len(names) - 1)])
