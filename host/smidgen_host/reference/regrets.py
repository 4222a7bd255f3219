"""A sample's costs as small whole numbers, for regression."""

import numpy as np

from smidgen_host.reference.floats import exponent, scaled
from smidgen_host.reference.rows import MISSING


def regrets(keys: np.ndarray) -> tuple[np.ndarray, int]:
    """Each cost's excess plus 1, or 0 if it is unknown; and the exponent of their last bit.

    The excess is over the row's best action or, unless all costs are known, the sample's least.
    Excesses sum to less than 2**24.
    """
    known = keys != MISSING
    if not known.any():
        return np.zeros(keys.shape, np.int64), 0
    scale = int(exponent(keys[known]).max()) + 1
    values = scaled(keys, scale)
    least = values.min(axis=1, keepdims=True) if known.all() else values[known].min()
    excess = (values - least) * known
    shift = (int(excess.sum()) >> 24).bit_length()
    return (excess >> shift) + known, scale + shift
