"""Costing (figure 1 of the sampling paper), and bagging, which is costing without costs."""

from array import array

import micropython
from micropython import const

from smidgen.bins import to_bins
from smidgen.fixed import draw, log2, log_cost
from smidgen.rows import EVERYTHING
from smidgen.training import Trainer

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_OCTAVE = const(4096)
_DRAW_MASK = const(0x3FFFFFFF)
_SAMPLING = const(1)
_UNIT_WEIGHT = const(150 * 4096)


class Costing(Trainer):
    by_cost = True

    def __init__(self, *planned: "Any") -> None:
        super().__init__(*planned)
        self._labels = {label: label for label in range(self.job.classes)}
        self._cost = array("f", (0,))
        self._cost_bits = memoryview(self.costs)
        self._guess = 0
        self._last_cost: object = self  # which no cost can be

    @micropython.viper
    def take(self, row: object, label, cost):
        self.reader.read(row)
        try:
            label = self._labels[label]  # so that True and 1.0 are class 1
        except Exception:
            self._refuse(label)
        if cost is not self._last_cost:  # most streams repeat a few costs
            self._take_cost(cost)
        return label

    @micropython.viper
    def _take_cost(self, cost):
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

    @micropython.viper
    def _feed(self, rows):
        """The survey has checked every row, so a round reads only those that get in.

        A list is cheap to read again, so its round starts from a guess at the final floor, and
        spends nothing on rows that would only be pushed out. If too few get in, it starts over.
        """
        if int(self.phase) != _SAMPLING or self.job.matrix:
            Trainer._feed(self, rows)
            return
        edges, keys, kinds, bins, sample, stride = self._hot
        view, everything, convert, values, keys, features = self.reader.hot
        reservoir, labels = self.reservoir, self._labels
        key, one = reservoir.key, labels[1]
        floor = int(reservoir.floor)
        guess = int(self._guess) if self.job.trained and isinstance(rows, list) else 0
        if guess > floor:
            floor = guess
        number = offered = weight = 0
        length, chance, log = len, draw, log2  # each use of a global is a search
        last_cost = rows  # which no cost can be
        for item in rows:
            if not item:
                continue
            cost = item[2] if int(length(item)) > 2 else one
            if cost is not last_cost:
                self._take_cost(cost)
                weight = int(self.weight(number))
                last_cost = cost
            if weight >= 0:
                offered += int(offered < _DRAW_MASK)
                priority = weight + 30 * _OCTAVE - int(log(int(chance(key, number)) | 1))
                if priority >= floor:
                    view[everything] = item[0]
                    convert(values, keys, features)
                    slot = reservoir.admit(priority, number, labels[item[1]])
                    to_bins(edges, keys, kinds, bins, sample, slot, stride)
                    if int(reservoir.floor) > floor:
                        floor = int(reservoir.floor)
            number = number + 1 & _DRAW_MASK
        reservoir.offered = offered
        size = int(reservoir.size)
        if size == int(reservoir.capacity):
            self._guess = int(reservoir.floor) - _OCTAVE // 8 - 32 * _OCTAVE // size
        elif guess > 0:
            self._guess = 0
            self.resume()
            self._feed(rows)

    def _refuse(self, label: object) -> None:
        raise ValueError(f"a label must be from 0 to {self.job.classes - 1}, not {label}")

    @micropython.viper
    def weight(self, number: int):
        return log_cost(self.costs)


class Bagging(Costing):
    by_cost = False

    def weight(self, number: int) -> int:
        return _UNIT_WEIGHT
