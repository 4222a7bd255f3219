"""From keys to bins and back. `edges[feature * bins + bin]` is the largest key in that bin.

Bin 0 holds missing values. For a number, bin 1 lies below the training range and the first
edge that is all ones lies above it. A category has a bin to itself; others share the last bin.
"""

import micropython
from micropython import const

from smidgen_shared.job import Job

_CATEGORY = const(1)


def kinds_of(job: Job) -> bytearray:
    kinds = bytearray(job.features)
    for feature in job.categorical:
        kinds[feature] = _CATEGORY
    return kinds


@micropython.viper
def to_bins(edges: ptr32, keys: ptr32, kinds, bins: int, out: ptr8, at: int, stride: int):
    """Write a row's bins to `out`, from `at`, `stride` apart, two to a byte if they fit."""
    packed = int(bins <= 16)
    kind = ptr8(kinds)
    first = 0
    for feature in range(int(len(kinds))):
        key = uint(keys[feature])
        found = first - 1
        step = bins >> 1
        while step > 4:
            found += step & 0 - int(uint(edges[found + step]) < key)  # no branch to mispredict
            step >>= 1
        found += int(uint(edges[found + 4]) < key) << 2
        found += int(uint(edges[found + 2]) < key) << 1
        found += int(uint(edges[found + 1]) < key)
        found += 1
        if kind[feature] & _CATEGORY and uint(edges[found]) != key:
            found = first + bins - 1
        if feature & packed:
            out[at - stride] |= found - first << 4
        else:
            out[at] = found - first
            at += stride
        first += bins


@micropython.viper
def from_bins(edges: ptr32, row: ptr8, keys: ptr32, features: int, bins: int):
    """Keys that fall in the bins of `row`, and so take the same path through every tree."""
    top = uint(1) << 31
    top |= top - 1
    for feature in range(features):
        key = uint(edges[feature * bins + (row[feature] & bins - 1)])
        if key == top:
            key -= 1
        keys[feature] = key
        keys[feature + features] = key if key else top
