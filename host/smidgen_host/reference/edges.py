"""Bin edges. `edges[feature, bin]` is the largest key in that bin.

Bin 0 holds missing values. For a number, bin 1 lies below the training range and the first
edge that is TOP lies above it. A category has a bin to itself; others share the last bin.
"""

from dataclasses import dataclass

import numpy as np

from smidgen_host.reference.rows import MISSING, TOP, batches, to_keys
from smidgen_host.tables.columns import Matrix
from smidgen_shared.job import Job


@dataclass(frozen=True)
class Survey:
    """What one pass over all the rows shows."""

    lowest: np.ndarray  # keys, or MISSING for a feature that has no value
    highest: np.ndarray
    codes: dict[int, list[int]]  # the keys of each categorical feature's lowest codes
    has_missing: np.ndarray
    witnesses: np.ndarray  # rows that alone would give the same survey

    def sorted_keys(self, sample: np.ndarray, feature: int) -> np.ndarray:
        """A feature's keys in the sample, with its extremes and without missing values."""
        keys = np.append(sample[:, feature], [self.lowest[feature], self.highest[feature]])
        return np.sort(keys[keys != MISSING])


def survey(job: Job, features: Matrix, span: range) -> Survey:
    lowest = np.full(job.features, np.nan, np.float32)
    highest = lowest.copy()
    has_missing = np.zeros(job.features, bool)
    witnesses = np.full((3, job.features), span.start)
    codes: dict[int, dict[int, int]] = {feature: {} for feature in job.categorical}
    for start, values in batches(features, span):
        for side, (extreme, pick) in enumerate(((lowest, np.fmin), (highest, np.fmax))):
            merged = pick(extreme, _reduce(pick, values))
            for feature in np.flatnonzero((merged != extreme) & ~np.isnan(merged)):
                witnesses[side, feature] = start + np.argmax(values[:, feature] == merged[feature])
            extreme[:] = merged
        for feature in np.flatnonzero(np.isnan(_reduce(np.minimum, values)) & ~has_missing):
            has_missing[feature] = True
            witnesses[2, feature] = start + np.argmax(np.isnan(values[:, feature]))
        for feature, seen in codes.items():
            keys, firsts = np.unique(to_keys(values[:, feature]), return_index=True)
            found = dict(zip(keys.tolist(), (start + firsts).tolist(), strict=True))
            found.pop(MISSING, None)
            codes[feature] = dict(sorted((found | seen).items())[: job.bins - 2])
    rows = [row for seen in codes.values() for row in seen.values()]
    lists = {feature: list(seen) for feature, seen in codes.items()}
    return Survey(
        to_keys(lowest),
        to_keys(highest),
        lists,
        has_missing,
        np.unique([*witnesses.ravel(), *rows]),
    )


def _reduce(pick: np.ufunc, values: np.ndarray) -> np.ndarray:
    """`pick` down each column. Folding 64 rows side by side gives NumPy long runs to work on."""
    whole = len(values) // 64 * 64
    if whole and values.flags.c_contiguous:
        folded = pick.reduce(values[:whole].reshape(whole // 64, -1)).reshape(64, -1)
        values = np.concatenate([folded, values[whole:]])
    return pick.reduce(values)


def cut_edges(job: Job, found: Survey, sample: np.ndarray) -> np.ndarray:
    """Place each number's inner edges so that bins share the sample's keys evenly."""
    edges = np.full((job.features, job.bins), TOP, np.uint32)
    edges[:, 0] = MISSING
    for feature in range(job.features):
        keys = found.sorted_keys(sample, feature)
        if feature in found.codes or not len(keys):
            codes = found.codes.get(feature, [])
            edges[feature, 1 : len(codes) + 1] = codes
            continue
        cuts, at = [int(keys[0]) - 1], 0
        for bins_left in range(job.bins - 3, 1, -1):
            share = (len(keys) - at) // bins_left
            last = at + max(1, share) - 1
            # Move to a nearby gap that is wider than all the others there: it may part two classes.
            gaps = np.diff(keys[last - share // 2 : last + share // 2 + 1])
            if len(gaps) and gaps.max() > gaps.sum() // 2:
                last += int(gaps.argmax()) - share // 2
            start, stop = (int(np.searchsorted(keys, keys[last], s)) for s in ("left", "right"))
            # A long run of one value gets a bin to itself.
            at = start if start > at and (stop > 2 * last - at + 2 or stop == len(keys)) else stop
            if at == len(keys):
                break
            cuts.append(_between(int(keys[at - 1]), int(keys[at])))
        edges[feature, 1 : len(cuts) + 2] = [*cuts, keys[-1]]
    return edges


def _between(low: int, high: int) -> int:
    """A key from `low` up to but not including `high`: halfway, or half the larger number."""
    halved = 1 << 23
    middle = low + (high - low) // 2
    if low >= 1 << 31:
        return max(middle, high - halved)
    return min(middle, low + halved) if high <= 1 << 31 else 1 << 31


def to_bins(job: Job, edges: np.ndarray, keys: np.ndarray) -> np.ndarray:
    bins = np.empty(keys.shape, np.uint8, order="F")
    for feature in range(job.features):
        column = keys[:, feature]
        found = np.minimum(np.searchsorted(edges[feature], column), job.bins - 1)
        if feature in job.categorical:
            found[edges[feature, found] != column] = job.bins - 1
        bins[:, feature] = found
    return bins


def from_bins(edges: np.ndarray, bins: np.ndarray) -> np.ndarray:
    """Keys that fall in these bins, and so take the same path through every tree."""
    return np.minimum(edges[np.arange(len(edges)), bins], np.uint32(TOP - 1))
