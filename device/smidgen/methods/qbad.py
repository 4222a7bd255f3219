"""Q-bad (figure 5 of the sampling paper): tell real rows from synthetic ones, by query learning.

In a round, real row i is number 2i and class 0; its synthetic twin is 2i + 1 and class 1.
"""

import micropython
from micropython import const

from smidgen.bins import from_bins
from smidgen.fixed import draw
from smidgen.margin import Margin
from smidgen.methods.detector import Detector
from smidgen.training import Trainer

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_DRAW_MASK = const(0x3FFFFFFF)
_SAMPLING = const(1)
_SYNTHETIC = const(6)
_BELOW_RANGE = const(1)  # a number's bin


class QBad(Detector):
    most_held_out = _DRAW_MASK // 3

    def __init__(self, *planned: "Any") -> None:
        self.margin: Any = None
        super().__init__(*planned)
        self.margin = Margin(self)
        self.margin.refresh(0)
        self._synthetic_key = self.key(_SYNTHETIC)

    def resume(self) -> None:
        if self.margin:
            self.margin.refresh(self.job.members())
        super().resume()

    def present(self, number: int, label: int) -> None:
        if self.phase != _SAMPLING:
            super().present(number, label)
        elif not self._gross:
            job, memory, row = self.job, self.memory, self.memory["synthetic"]
            twins = number & _DRAW_MASK >> 1
            drawn = not self.block and draw(self.held_out_key, number) <= self.cutoff
            if not drawn and not self.in_held_out_block(number):
                self.offer(2 * twins, 0)
            seed, widened = draw(self._synthetic_key, number), job.background == "widened"
            _synthesise(row, seed, memory["EDGE"], memory["MARG"], self.kinds, job.bins, widened)
            from_bins(memory["EDGE"], row, self.reader.keys, job.features, job.bins)
            self.offer(2 * twins + 1, 1)

    def weight(self, number: int) -> int:
        return self.margin.weight(number) if self.phase == _SAMPLING else super().weight(number)

    def forget(self) -> None:
        Trainer.forget(self)
        super().forget()

    def observe(self) -> None:
        Trainer.observe(self)
        super().observe()

    def _cut(self, feature: int) -> None:
        super()._cut(feature)
        memory, bins, reservoir = self.memory, self.job.bins, self.reservoir
        count = self.sorted_feature(feature, memory["sample"])
        keys, rows = reservoir.priorities, reservoir.size + 2
        _marginal(memory["MARG"], memory["EDGE"], feature * bins, bins, keys, count, rows)


@micropython.viper
def _marginal(
    shares: ptr8, edges: ptr32, first: int, bins: int, keys: ptr32, count: int, rows: int
):
    """The share of `rows`, in 255ths, at or below each bin. Those without a key are missing."""
    below = 0
    for at in range(first, first + bins):
        while below < count and uint(keys[below]) <= uint(edges[at]):
            below += 1
        shares[at] = 255 * (rows - count + below) // rows


@micropython.viper
def _synthesise(row: ptr8, seed: int, edges: ptr32, shares: ptr8, kinds, bins: int, widened: bool):
    """Draw each feature's bin from its marginal or, for a random share of them, from all alike.

    All bins include those for missing values and for values beyond the training range. But a
    smooth number's bins are alike in its marginal too, so half of its even draws go beyond.
    """
    top = uint(1) << 31
    top |= top - 1
    replaced = 256 >> (seed & 7) if widened else 0
    first = 0
    for feature in range(int(len(kinds))):
        chance = int(draw(seed, feature))
        found = 0
        if chance & 255 < replaced:
            while found < bins - 1 and uint(edges[first + found]) != top:
                found += 1
            if chance >> 29 and 4 * found >= 3 * bins and ptr8(kinds)[feature] == 0:
                found = found if chance >> 28 & 1 else _BELOW_RANGE
            else:
                found = (chance >> 8) % (found + 1)
        else:
            while found < bins - 1 and shares[first + found] <= (chance >> 8) % 255:
                found += 1
        row[feature] = found
        first += bins
