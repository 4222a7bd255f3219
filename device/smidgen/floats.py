"""Keys as fixed-point numbers, for where distances matter and order is not enough."""

import micropython
from micropython import const

_MANTISSA_MASK = const(0x7FFFFF)
_MOST_SHIFT = const(5)


@micropython.viper
def exponent(keys: ptr32, at: int) -> int:
    """The float32 exponent of a key, at least 1. Scaled by it, the key is below 2**24 in size."""
    key = uint(keys[at])
    zero = uint(1) << 31
    found = int(key - zero if key > zero else zero - key) >> 23 & 0xFF
    return found if found else 1


@micropython.viper
def scaled(keys: ptr32, at: int, scale: int) -> int:
    """A key's value as an integer, in units of the last bit at exponent `scale`: below 2**29."""
    key = uint(keys[at])
    zero = uint(1) << 31
    size = int(key - zero if key > zero else zero - key)
    shift = (size >> 23 & 0xFF) - scale
    if size > _MANTISSA_MASK:
        size = size & _MANTISSA_MASK | _MANTISSA_MASK + 1
    else:
        shift += 1
    if size and shift > _MOST_SHIFT:
        size = (1 << 24 + _MOST_SHIFT) - 1
    elif shift >= 0 and shift <= _MOST_SHIFT:
        size <<= shift
    else:
        size = size >> 0 - shift if shift > -24 and shift < 0 else 0
    return size if key > zero else 0 - size
