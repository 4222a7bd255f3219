"""Keys as fixed-point numbers, for where distances matter and order is not enough."""

import numpy as np
from numpy.typing import ArrayLike

_MOST = (1 << 29) - 1


def exponent(keys: ArrayLike) -> np.ndarray:
    """The float32 exponent of each key, at least 1."""
    return np.maximum(np.abs(np.asarray(keys, np.int64) - (1 << 31)) >> 23 & 0xFF, 1)


def scaled(keys: ArrayLike, scale: ArrayLike) -> np.ndarray:
    """Values as integers, in units of the last bit at exponent `scale`, and below 2**29."""
    signed = np.asarray(keys, np.int64) - (1 << 31)
    size = np.abs(signed)
    mantissa = size & 0x7FFFFF | (size > 0x7FFFFF) << 23
    shift = exponent(keys) - np.asarray(scale, np.int64)
    size = mantissa << np.clip(shift, 0, 5) >> np.clip(-shift, 0, 24)
    return np.sign(signed) * np.where(shift > 5, _MOST, size)
