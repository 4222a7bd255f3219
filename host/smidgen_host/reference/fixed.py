"""Random draws, logarithms and powers, in integers."""

import numpy as np
from numpy.typing import ArrayLike

from smidgen_shared.lookup import EXP2, LOG2

OCTAVE = 4096  # logarithms count in 1/4096 of a doubling
DRAW_MASK = (1 << 30) - 1
UNIT_WEIGHT = 150 * OCTAVE  # what `log_cost` makes of 1.0
NEVER = -1  # the weight of a row that cannot be kept

_LOG2 = np.array(LOG2, np.int64)
_EXP2 = np.array(EXP2, np.int64)


def draw(key: ArrayLike, numbers: ArrayLike) -> np.ndarray:
    """A uniform 30-bit integer for each number, the same for the same key."""
    mixed = np.atleast_1d(numbers).astype(np.uint32, copy=False) ^ np.asarray(key, np.uint32)
    for multiplier, shift in ((0x2C1B3C6D, 15), (0x297A2D39, 13), (0x1B873593, 16)):
        mixed *= np.uint32(multiplier)
        mixed &= np.uint32(DRAW_MASK)
        mixed ^= mixed >> np.uint32(shift)
    return mixed


def subkey(key: int, number: int) -> int:
    return int(draw(key, number)[0])


def log2(values: ArrayLike) -> np.ndarray:
    """OCTAVE * log2 of integers from 1 to below 2**30."""
    mantissa, exponent = np.frexp(np.asarray(values, np.float64))
    fraction = (mantissa * (1 << 16)).astype(np.int64) - (1 << 15)
    return (exponent - 1) * OCTAVE + _interpolate(_LOG2, fraction, 10)


def exp2(drops: ArrayLike) -> np.ndarray:
    """32768 * 2 ** (-drop / OCTAVE), for drops of zero or more."""
    drops = np.minimum(np.asarray(drops, np.int64), 16 * OCTAVE)
    return _interpolate(_EXP2, drops % OCTAVE, 7) >> (drops // OCTAVE)


def log_cost(costs: np.ndarray) -> np.ndarray:
    """The acceptance weight of float32 costs: a logarithm, or NEVER for zero."""
    bits = np.asarray(costs, np.float32).view(np.int32)
    exponent = bits >> 23 & 0xFF
    weights = (exponent << 12) + _MANTISSA_LOGS[bits >> 8 & 0x7FFF]
    return np.where(exponent == 0, np.int32(NEVER), weights)


def _interpolate(table: np.ndarray, positions: np.ndarray, bits: int) -> np.ndarray:
    at, between = positions >> bits, positions & ((1 << bits) - 1)
    return table[at] + ((table[at + 1] - table[at]) * between >> bits)


_MANTISSA_LOGS = log2(np.arange(1 << 15, 1 << 16) << 8).astype(np.int32)
