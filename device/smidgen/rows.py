"""Rows as ordered integers: a key compares as its float32 does, and 0 means missing."""

import micropython
from micropython import const

from smidgen_shared.buffers import new_buffer

_MANTISSA_MASK = const(0x7FFFFF)
_WHOLE_BIAS = const(1 << 29)


class _Slices:
    def __getitem__(self, index: slice) -> slice:
        return index


EVERYTHING = _Slices()[:]  # made once, since writing `[:]` allocates


class Reader:
    """Turns the caller's row into `keys`: each feature with missing lowest, then highest."""

    def __init__(self, features: int, typecode: str) -> None:
        self.features = features
        self.bits = new_buffer(4, features)
        self.keys = new_buffer(4, 2 * features)
        self.shorts = new_buffer(2, features) if typecode == "h" else None
        self.view = memoryview(self.shorts or self.bits)
        # Unpacking a tuple is quicker than looking up each attribute, so hot paths keep one.
        self._hot = self.view, EVERYTHING, self.shorts, self.bits, self.keys, features

    @micropython.viper
    def read(self, row):
        view, everything, shorts, bits, keys, features = self._hot
        try:
            view[everything] = row  # refuses another length or item size
        except Exception:
            self.refuse()
        if shorts:
            _widen(shorts, bits, features)
            wholes_to_floats(bits, features)
        to_keys(bits, keys, features)

    def refuse(self) -> None:
        kind = "h" if self.shorts else "f"
        raise ValueError(f"a row must be an array('{kind}') of {len(self.view)} values")


@micropython.viper
def to_keys(bits: ptr32, keys: ptr32, count: int):
    """A key is 2**31 plus or minus the float's magnitude, so that -0.0 equals 0.0."""
    zero = 1
    zero <<= 31
    magnitudes = zero - 1
    infinity = magnitudes ^ _MANTISSA_MASK
    second = count
    while count:
        count -= 1
        value = bits[count]
        negative = value >> 31 & 1  # signs are hard to predict, so no branch tests them
        value &= magnitudes
        if value > infinity:
            keys[count] = 0
            keys[count + second] = zero | magnitudes
        else:
            value = zero + (value ^ 0 - negative) + negative
            keys[count] = value
            keys[count + second] = value


@micropython.viper
def _widen(shorts: ptr16, wholes: ptr32, count: int):
    for at in range(count):
        wholes[at] = (shorts[at] ^ 0x8000) - 0x8000 + _WHOLE_BIAS


@micropython.viper
def wholes_to_floats(words: ptr32, count: int):
    """Integers below 2**24 in size, stored plus WHOLE_BIAS, become their float32 bits."""
    for at in range(count):
        value = words[at] - _WHOLE_BIAS
        head = 127 + 23  # sign and exponent
        if value < 0:
            value = 0 - value
            head += 256
        if value:
            while value < 1 << 20:
                value <<= 4
                head -= 4
            while value < 1 << 23:
                value <<= 1
                head -= 1
            value = head << 23 | value & _MANTISSA_MASK
        words[at] = value
