"""Rows as ordered integers: a key compares as its float32 does, and 0 means missing."""

import micropython
from micropython import const

from smidgen_shared.buffers import new_buffer

_MANTISSA_MASK = const(0x7FFFFF)


class _Slices:
    def __getitem__(self, index: slice) -> slice:
        return index


EVERYTHING = _Slices()[:]  # made once, since writing `[:]` allocates


class Reader:
    """Turns the caller's row into `keys`: each feature with missing lowest, then highest."""

    def __init__(self, features: int, typecode: str) -> None:
        self.item_bytes, convert = 4, to_keys
        if typecode == "h":
            from smidgen.shorts import shorts_to_keys as convert

            self.item_bytes = 2
        values = new_buffer(self.item_bytes, features)
        self.view, self.keys = memoryview(values), new_buffer(4, 2 * features)
        # Unpacking a tuple is quicker than looking up each attribute, so hot paths keep one.
        self.hot = self.view, EVERYTHING, convert, values, self.keys, features

    @micropython.viper
    def read(self, row):
        view, everything, convert, values, keys, features = self.hot
        try:
            view[everything] = row  # refuses another length or item size
        except Exception:
            self.refuse()
        convert(values, keys, features)

    def refuse(self) -> None:
        kind = "h" if self.item_bytes == 2 else "f"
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
