"""Costing with a cost matrix: each row stands for an answer, drawn by that answer's benefit."""

import micropython
from micropython import const

from smidgen.fixed import draw
from smidgen.methods.costing import Costing
from smidgen.words import copy_words
from smidgen_shared.benefits import benefits

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_RELABELLING = const(7)
_SHARE_BITS = const(15)
_ENTRY_SLOT = const(0xFFF)
_ENTRY_LABEL_SHIFT = const(12)


class MatrixCosting(Costing):
    def __init__(self, *planned: "Any") -> None:
        super().__init__(*planned)
        self._prices, self._shares = benefits(self.job)

    def take(self, row: object, label: "Any", cost: "Any") -> int:
        if cost != 1:
            raise ValueError("this model has a cost matrix, so rows take no cost of their own")
        return super().take(row, label, 1)

    def offer(self, number: int, label: int) -> None:
        copy_words(self.costs, 0, self._prices, label, 1)
        super().offer(number, label)

    present = offer

    def recover(self, start: int, stop: int) -> None:
        self._relabel(self.key(_RELABELLING, self.job.trained), start, stop)
        super().recover(start, stop)

    @micropython.viper
    def _relabel(self, key: int, start: int, stop: int):
        entries = ptr32(self.reservoir.entries)
        numbers = ptr32(self.reservoir.numbers)
        shares = ptr16(self._shares)
        classes = int(self.job.classes)
        for at in range(start, stop):
            chance = int(draw(key, numbers[at])) >> 30 - _SHARE_BITS
            first = (entries[at] >> _ENTRY_LABEL_SHIFT) * classes
            answer = 0
            while shares[first + answer] <= chance:
                answer += 1
            entries[at] = entries[at] & _ENTRY_SLOT | answer << _ENTRY_LABEL_SHIFT
