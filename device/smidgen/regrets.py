"""A sample's costs as small whole numbers, for regression.

Each cost becomes its excess plus 1, or 0 if it is unknown. The excess is over the row's best
action or, unless all costs are known, over the sample's least. Excesses sum to less than 2**24.
"""

import micropython
from micropython import const

from smidgen.floats import exponent, scaled

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from array import array

_ENTRY_SLOT = const(0xFFF)
_LOW_BITS = const(12)
_LOW_MASK = const(0xFFF)
_HIGH_LIMIT = const(1 << 12)  # with LOW_BITS, 2**24
_ABOVE_ALL = const(1 << 24)


class Regrets:
    """Three passes over runs of entries, in place: `survey`, `subtract` and `shrink`."""

    def __init__(self, outcomes: "array[int]", entries: "array[int]", actions: int) -> None:
        self.outcomes, self.entries, self.actions = outcomes, entries, actions
        self.reset()

    def reset(self) -> None:
        self.scale = self.high = self.low = 0  # the last two hold the sum of the excesses
        self.least_at, self.least = -1, _ABOVE_ALL
        self.complete = True

    @micropython.viper
    def survey(self, start: int, stop: int):
        """Find an exponent at which every cost is below 2**23, and where the least cost is."""
        outcomes = self.outcomes
        keys = ptr32(outcomes)
        actions = int(self.actions)
        for row in range(start, stop):
            first = (ptr32(self.entries)[row] & _ENTRY_SLOT) * actions
            for at in range(first, first + actions):
                if keys[at] == 0:
                    self.complete = False
                    continue
                scale = int(exponent(outcomes, at)) + 1
                if scale > int(self.scale):
                    self.scale = scale
                least_at = int(self.least_at)
                if least_at < 0 or uint(keys[at]) < uint(keys[least_at]):
                    self.least_at = at

    @micropython.viper
    def subtract(self, start: int, stop: int):
        outcomes, scale = self.outcomes, self.scale
        keys = ptr32(outcomes)
        actions = int(self.actions)
        if start == 0 and int(self.least_at) >= 0:
            self.least = scaled(outcomes, self.least_at, scale)
        for row in range(start, stop):
            first = (ptr32(self.entries)[row] & _ENTRY_SLOT) * actions
            least = int(self.least)
            if self.complete:
                best = first
                for at in range(first, first + actions):
                    if uint(keys[at]) < uint(keys[best]):
                        best = at
                least = int(scaled(outcomes, best, scale))
            total = 0
            for at in range(first, first + actions):
                if keys[at]:
                    excess = int(scaled(outcomes, at, scale)) - least
                    keys[at] = excess + 1
                    total += excess
            low = int(self.low) + (total & _LOW_MASK)
            self.high = int(self.high) + (total >> _LOW_BITS) + (low >> _LOW_BITS)
            self.low = low & _LOW_MASK

    def shift(self) -> int:
        """How many bits `shrink` drops."""
        return bits_over(self.high, _HIGH_LIMIT)

    @micropython.viper
    def shrink(self, start: int, stop: int):
        keys = ptr32(self.outcomes)
        actions = int(self.actions)
        shift = int(self.shift())
        for row in range(start, stop):
            first = (ptr32(self.entries)[row] & _ENTRY_SLOT) * actions
            for at in range(first, first + actions):
                if keys[at]:
                    keys[at] = (keys[at] - 1 >> shift) + 1


def bits_over(value: int, limit: int) -> int:
    """The least shift that brings a value below a limit."""
    shift = 0
    while value >> shift >= limit:
        shift += 1
    return shift
