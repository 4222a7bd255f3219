"""Costing (figure 1 of the sampling paper), and bagging, which is costing without costs."""

from array import array

import micropython
from micropython import const

from smidgen.fixed import log_cost
from smidgen.rows import EVERYTHING
from smidgen.training import Trainer

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_UNIT_WEIGHT = const(150 * 4096)


class Costing(Trainer):
    by_cost = True
    same_offers = True

    def __init__(self, *planned: "Any") -> None:
        super().__init__(*planned)
        self._labels = {label: label for label in range(self.job.classes)}
        self._cost = array("f", (0,))
        self._cost_bits = memoryview(self.costs)
        self._last_cost: object = self  # which no cost can be

    @micropython.viper
    def take(self, row: object, label, cost):
        if not self.rows_in_place:
            self.reader.read(row)
        try:
            label = self._labels[label]  # so that True and 1.0 are class 1
        except Exception:
            self._refuse(label)
        if cost is not self._last_cost:  # most streams repeat a few costs
            self._last_cost = self
            try:
                self._cost[0] = cost
            except TypeError:
                self._cost[0] = -1
            self._cost_bits[EVERYTHING] = self._cost
            exponent = ptr32(self.costs)[0] >> 23 & 0x1FF  # with the sign
            if exponent >= 0xFF and exponent != 0x100:
                raise ValueError("a cost must be a finite number, zero or more")
            self._last_cost = cost
        return label

    def _refuse(self, label: object) -> None:
        raise ValueError(f"a label must be from 0 to {self.job.classes - 1}, not {label}")

    @micropython.viper
    def weight(self, number: int):
        return log_cost(self.costs)


class Bagging(Costing):
    by_cost = False

    def weight(self, number: int) -> int:
        return _UNIT_WEIGHT
