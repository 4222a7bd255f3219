"""Acceptance by the margin of the members' votes, for query learning."""

import micropython
from micropython import const

from smidgen_shared.gauss import margin_weight

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_MOST_REACH = const(1 << 23)


class Margin:
    def __init__(self, trainer: "Any") -> None:
        self.forest, self.reservoir = trainer.ensemble, trainer.reservoir
        self.weights, self.counts = trainer.memory["tails"], trainer.memory["counts"]
        self.members = -1

    def refresh(self, members: int) -> None:
        """Tabulate each margin's weight. With no members every row has the same."""
        if members != self.members:
            for margin in range(members + 1):
                self.weights[margin] = margin_weight(margin, members)
            self.members = members

    @micropython.viper
    def weight(self, number: int) -> int:
        """The current row's log weight, or 0 as soon as it is sure to be rejected."""
        walk, code, keys, votes, count = self.forest.walker
        classes = int(count)
        lengths = ptr32(code)
        weights = ptr32(self.weights)
        counts = ptr32(self.counts)
        needed = int(self.reservoir.needed(number))
        for label in range(classes):
            counts[label] = 0
        left = int(self.members)
        margin = 0
        tree = 0
        while left:
            if weights[margin - left if margin > left else 0] < needed:
                return 0
            stop = tree + lengths[tree]
            counts[int(walk(code, keys, votes, classes, tree, stop, _MOST_REACH))] += 1
            tree = stop
            left -= 1
            top = 0
            second = 0
            for label in range(classes):
                if counts[label] > top:
                    second = top
                    top = counts[label]
                elif counts[label] > second:
                    second = counts[label]
            margin = top - second
        return weights[margin]
