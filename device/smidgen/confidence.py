"""Acceptance by the Z-value of the members' estimates (figure 4 of the sampling paper)."""

import micropython
from micropython import const

from smidgen.fixed import exp2, log2
from smidgen_shared.gauss import tail_weight

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_OCTAVE = const(4096)
_UNIT_WEIGHT = const(150 * 4096)
_MOST_REACH = const(1 << 23)
_CLASS_BITS = const(6)
_HALF_BITS = const(15)
_HALF_MASK = const(0x7FFF)


class Confidence:
    def __init__(self, trainer: "Any") -> None:
        self.forest, self.reservoir = trainer.ensemble, trainer.reservoir
        self.differences = trainer.memory["tails"]  # one for each member, plus MOST_REACH
        self.members = 0

    def refresh(self, members: int) -> None:
        self.members = members

    @micropython.viper
    def weight(self, number: int) -> int:
        """The current row's log weight, or 0 if not even the most doubtful row would get in."""
        if int(self.members) < 2:  # no variance yet, so all rows are alike
            return int(tail_weight(0))
        if int(self.reservoir.needed(number)) > _UNIT_WEIGHT - _OCTAVE:
            return 0
        return int(tail_weight(self._z_value(self._compare_best_two())))

    @micropython.viper
    def _compare_best_two(self) -> int:
        """Note each member's difference between the ensemble's best two. Return their sum."""
        forest = self.forest
        walk, code, keys, tally, count = forest.walker
        votes = ptr32(tally)
        classes = int(count)
        best = 0
        second = 1
        if classes > 2:
            best = int(walk(code, keys, tally, classes, 0, forest.used, 2 * _MOST_REACH - 1))
            second = int(best == 0)
            for label in range(classes):
                if label != best and votes[label] > votes[second]:
                    second = label
        differences = ptr32(self.differences)
        lead = 0
        tree = 0
        for member in range(int(self.members)):
            stop = tree + ptr32(code)[tree]
            walk(code, keys, tally, classes, tree, stop, _MOST_REACH)
            tree = stop
            difference = (votes[best] >> _CLASS_BITS) - (votes[second] >> _CLASS_BITS)
            differences[member] = difference + _MOST_REACH
            lead += difference
        return lead

    @micropython.viper
    def _z_value(self, lead: int) -> int:
        """256 times the mean difference over its standard error, up to 8.

        Differences are below 2**14 in size, so a squared deviation fits, and their sum takes two
        halves.
        """
        if lead == 0:
            return 0
        differences = ptr32(self.differences)
        members = int(self.members)
        mean = lead // members if lead > 0 else 0 - (0 - lead) // members
        high = 0
        low = 0
        for member in range(members):
            deviation = differences[member] - _MOST_REACH - mean
            high += deviation * deviation >> _HALF_BITS
            low += deviation * deviation & _HALF_MASK
        high += low >> _HALF_BITS
        if high >= 1 << 14:
            log_scatter = int(log2(high)) + _HALF_BITS * _OCTAVE
        else:
            scatter = high << _HALF_BITS | low & _HALF_MASK
            log_scatter = int(log2(scatter)) if scatter else 0
        size = int(log2(lead if lead > 0 else 0 - lead))
        size += int(log2(members - 1)) - int(log2(members)) - log_scatter >> 1
        return int(exp2(3 * _OCTAVE - size if size < 3 * _OCTAVE else 0)) >> 4
