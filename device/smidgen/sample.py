"""Sums over a round's sample. Bins are stored feature by feature; `entries` name the rows.

A `column` is where a feature's first bin lies in the sample, counted in bits.
Weights sum to less than 2**15, so the square of any sum fits 30 bits.
"""

import micropython
from micropython import const

_ENTRY_SLOT = const(0xFFF)
_ENTRY_LABEL_SHIFT = const(12)
_ENTRY_WEIGHT_SHIFT = const(18)
_CLASS_MASK = const(0x3F)


@micropython.viper
def totals(sums: ptr32, entries: ptr32, start: int, stop: int, first: int, classes: int) -> int:
    """Put each class's weight in `sums`, from `first`. Return the weight of them all."""
    for label in range(classes):
        sums[first + label] = 0
    total = 0
    while start < stop:
        entry = entries[start]
        sums[first + (entry >> _ENTRY_LABEL_SHIFT & _CLASS_MASK)] += entry >> _ENTRY_WEIGHT_SHIFT
        total += entry >> _ENTRY_WEIGHT_SHIFT
        start += 1
    return total


@micropython.viper
def histogram(
    cells: ptr32,
    entries: ptr32,
    start: int,
    stop: int,
    sample: ptr8,
    column: int,
    bins: int,
    classes: int,
):
    """Put the weight of each bin and class of the feature at `column` in `cells`."""
    cell = bins * classes
    while cell:  # bins come in eights
        cell -= 4
        cells[cell] = cells[cell + 1] = cells[cell + 2] = cells[cell + 3] = 0
    shift = column & 7
    column >>= 3
    bins -= 1
    while start < stop:
        entry = entries[start]
        cell = (sample[column + (entry & _ENTRY_SLOT)] >> shift & bins) * classes
        cell += entry >> _ENTRY_LABEL_SHIFT & _CLASS_MASK
        cells[cell] += entry >> _ENTRY_WEIGHT_SHIFT
        start += 1
