"""Rows of int16, as the keys of their float32 values."""

import micropython
from micropython import const

_BIAS = const(127)  # of a float32's exponent
_BIT_LENGTHS = bytes(byte and len(bin(byte)) - 2 for byte in range(256))


@micropython.viper
def shorts_to_keys(shorts: ptr16, keys: ptr32, count: int):
    """Signs and sizes are hard to predict, so no branch tests them. Magnitudes fit 31 bits."""
    lengths = ptr8(_BIT_LENGTHS)
    zero = 1
    zero <<= 31
    second = count
    while count:
        count -= 1
        value = (shorts[count] ^ 0x8000) - 0x8000
        negative = value >> 15  # all ones, or none
        value = (value ^ negative) - negative
        length = int(value > 0xFF) << 3
        length += lengths[value >> length]
        # The leading one lands in the exponent, and adds one to it.
        value = (length + (_BIAS - 2) << 23) + (value << 24 - length) & 0 - int(value > 0)
        keys[count] = keys[count + second] = zero + (value ^ negative) - negative
