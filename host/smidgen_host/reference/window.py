"""Ten features for each channel of a window of samples. docs/sensors.md defines them."""

import numpy as np

from smidgen_host.reference.floats import exponent, scaled
from smidgen_host.reference.rows import MISSING, to_keys

BANDS = 4
_LEVEL_BITS = 10  # a window's range is cut into this many bits, so that its squares can be summed
_FRACTION_BITS = 5
_UNIT_EXPONENT = 150  # at which a float's last bit is worth 1


def window_features(windows: np.ndarray) -> np.ndarray:
    """From window x sample x channel to window x feature, channel by channel."""
    count, size, _ = windows.shape
    keys = to_keys(np.ascontiguousarray(windows.transpose(1, 0, 2)))  # sample x window x channel
    ends = np.stack([keys.min(axis=0), keys.max(axis=0)])
    scale = exponent(ends).max(axis=0)
    lowest, highest = scaled(ends, scale)
    shift = np.maximum(np.frexp(highest - lowest)[1] - _LEVEL_BITS, 0)
    levels = ((scaled(keys, scale) - lowest) >> shift).astype(np.int32)
    fine_mean = levels.sum(axis=0, dtype=np.int64) * 256 // size
    middle = (fine_mean + 128 >> 8).astype(np.int32)
    above = levels > middle
    spreads = [
        _root_mean_square(levels - middle),
        (np.abs(np.diff(levels, axis=0)).sum(axis=0) << _FRACTION_BITS) // (size - 1),
    ]
    for _ in range(BANDS):  # Haar's wavelet: the differences within pairs, then their means
        even, odd = levels[: len(levels) // 2 * 2 : 2], levels[1::2]
        spreads.append(_root_mean_square(even - odd))
        levels = even + odd >> 1
    unit = scale - _UNIT_EXPONENT
    deviation, step, *bands = (_to_float(s, unit + shift - _FRACTION_BITS) for s in spreads)
    mean = _to_float(lowest + (fine_mean << shift >> 8), unit)
    crossings = (above[1:] != above[:-1]).sum(axis=0).astype(np.float32)
    extremes = _to_float(lowest, unit), _to_float(highest, unit)
    features = np.stack([mean, deviation, *extremes, step, crossings, *bands], axis=-1)
    features[(ends[0] == MISSING) | (scale == 0xFF)] = np.nan
    return features.reshape(count, -1)


def _root_mean_square(values: np.ndarray) -> np.ndarray:
    squares = np.square(values).sum(axis=0, dtype=np.int64) << 2 * _FRACTION_BITS
    return np.sqrt(squares // max(len(values), 1)).astype(np.int64)


def _to_float(wholes: np.ndarray, power: np.ndarray) -> np.ndarray:
    """wholes * 2 ** power. What is too small for a normal float32 becomes 0."""
    bits = wholes.astype(np.float32).view(np.uint32).astype(np.int64)
    field = (bits >> 23 & 0xFF) + power
    bits = bits & ~(0xFF << 23) | np.minimum(field, 0xFE) << 23
    return np.where((wholes == 0) | (field < 1), 0, bits).astype(np.uint32).view(np.float32)
