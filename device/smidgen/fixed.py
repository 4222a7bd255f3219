"""Random draws, logarithms and powers, in integers that fit 30 bits."""

import micropython
from micropython import const

from smidgen_shared.lookup import EXP2, LOG2

_OCTAVE = const(4096)
_DRAW_MASK = const(0x3FFFFFFF)
_NEVER = const(-1)


@micropython.viper
def draw(key: int, number: int) -> int:
    """A uniform 30-bit integer. Masking each product makes overflow the same everywhere."""
    key = (key ^ number) * 0x2C1B3C6D & _DRAW_MASK
    key = (key ^ key >> 15) * 0x297A2D39 & _DRAW_MASK
    key = (key ^ key >> 13) * 0x1B873593 & _DRAW_MASK
    return key ^ key >> 16


@micropython.viper
def log2(value: int) -> int:
    """OCTAVE * log2 of an integer from 1 to below 2**30."""
    whole = 29 * _OCTAVE
    table = ptr16(LOG2)
    while value < 1 << 24:
        value <<= 6
        whole -= 6 * _OCTAVE
    while value < 1 << 29:
        value <<= 1
        whole -= _OCTAVE
    at = value >> 24 & 31
    low = table[at]
    return whole + low + ((table[at + 1] - low) * (value >> 14 & 1023) >> 10)


@micropython.viper
def exp2(drop: int) -> int:
    """32768 * 2 ** (-drop / OCTAVE), for a drop of zero or more."""
    if drop >= 16 * _OCTAVE:
        return 0
    table = ptr16(EXP2)
    at = drop >> 7 & 31
    high = table[at]
    return high + ((table[at + 1] - high) * (drop & 127) >> 7) >> (drop >> 12)


@micropython.viper
def log_cost(bits: ptr32) -> int:
    """The acceptance weight of a float32 cost: a logarithm, or NEVER for zero."""
    cost = bits[0]
    exponent = cost >> 23 & 0xFF
    if exponent == 0:
        return _NEVER
    if cost & 0x7FFFFF == 0:
        return (exponent + 23) * _OCTAVE
    return (exponent - 6) * _OCTAVE + int(log2((cost & 0x7FFFFF | 0x800000) << 6))
