"""A regression tree for the cost of every action at once."""

import micropython
from micropython import const

from smidgen.fixed import log2
from smidgen.learners.tree import Tree
from smidgen.regrets import Regrets, bits_over

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from array import array
    from collections.abc import Iterator
    from typing import Any

_PRIOR_ROWS = const(4)
_MOST_VOTE = const(16383)
_TYPICAL_VOTE_BITS = const(7)
_UNIT_BIAS = const(64)
_MOST_REACH = const(1 << 23)
_FULL_VOTE = const(4095)
_OCTAVE = const(4096)
_ENTRY_SLOT = const(0xFFF)
_START = const(0)
_STOP = const(1)
_COST_WORK = const(12)  # of converting one cost
_SWEEP_WORK = const(4000)
_PENALTY_BITS = const(4)


class RegressionTree(Tree):
    """Its cells hold two columns for each action: how many costs are known, and their total.

    `estimates` starts with each action's mean over the whole sample, which leaves start from.
    An action whose mean is far above the second least would drown the choice between the others,
    so in gains and in the vote's unit its costs lose the bits in `dampings`.
    """

    def __init__(self, *given: "Any") -> None:
        super().__init__(*given)
        job, memory = self.job, self.memory
        self.outcomes, self.estimates = memory["outcomes"], memory["estimates"]
        self.dampings = memory["counts"]  # which the sampler has no use for while fitting
        self.regrets = Regrets(self.outcomes, self.reservoir.entries, job.classes)
        self.sums_at = 2 * self.totals_at  # a node's own sums, and after them its left side's
        self.most_vote = min(_MOST_VOTE, (_MOST_REACH - 1) // job.rounds)
        self.scan_work *= 4  # each cut takes a call to `gain`
        self.gain_shift = self.vote_shift = self.vote_unit = 0

    def steps(self) -> "Iterator[int]":
        return self._fitting(super().steps())

    def _fitting(self, growing: "Iterator[int]") -> "Iterator[int]":
        regrets, actions = self.regrets, self.job.classes
        row_work = _COST_WORK * actions
        while True:
            size = self.reservoir.size
            regrets.reset()
            for sweep in range(3):
                start = 0
                while start < size:
                    stop = min(size, start + _SWEEP_WORK // row_work)
                    if sweep == 0:
                        regrets.survey(start, stop)
                    elif sweep == 1:
                        regrets.subtract(start, stop)
                    else:
                        regrets.shrink(start, stop)
                    yield (stop - start) * row_work
                    start = stop
            self._set_scales(regrets.scale + regrets.shift())
            yield 2 * size * actions + 1
            work = next(growing)
            while work:
                yield work * actions
                work = next(growing)
            yield 0

    def _set_scales(self, scale: int) -> None:
        """Find the priors, and shifts for gains and for votes. The first sample sets the latter."""
        cells, priors, actions = self.cells, self.estimates, self.job.classes
        self.sum_rows(0, self.reservoir.size, -1)
        known = total = 0
        for action in range(actions):
            known += cells[self.sums_at + 2 * action]
            total += cells[self.sums_at + 2 * action + 1]
        for action in range(actions):
            at = self.sums_at + 2 * action
            priors[action] = cells[at + 1] // cells[at] if cells[at] else total // max(known, 1)
        self._damp(priors, actions)
        spread = self._spread()
        self.gain_shift = bits_over(spread + known, 1 << 15)
        self.vote_unit = self.memory["UNIT"][0]
        if total and not self.vote_unit:
            octaves = (log2(spread or total) - log2(known)) // _OCTAVE
            self.vote_unit = scale + octaves - _TYPICAL_VOTE_BITS + _UNIT_BIAS
        self.vote_shift = scale + _UNIT_BIAS - self.vote_unit

    def _damp(self, priors: "array[int]", actions: int) -> None:
        least = second = 1 << 29
        for action in range(actions):
            second = min(second, max(least, priors[action]))
            least = min(least, priors[action])
        for action in range(actions):
            self.dampings[action] = bits_over(priors[action] >> _PENALTY_BITS, second + 1)

    @micropython.viper
    def _spread(self) -> int:
        """The sum of the distances from the priors, which bounds any side's centred sums."""
        entries = ptr32(self.reservoir.entries)
        outcomes = ptr32(self.outcomes)
        priors = ptr32(self.estimates)
        dampings = ptr32(self.dampings)
        actions = int(self.job.classes)
        spread = 0
        for row in range(int(self.reservoir.size)):
            first = (entries[row] & _ENTRY_SLOT) * actions
            for action in range(actions):
                if outcomes[first + action]:
                    distance = outcomes[first + action] - 1 - priors[action]
                    spread += (distance if distance > 0 else 0 - distance) >> dampings[action]
        return spread

    @micropython.viper
    def sum_rows(self, start: int, stop: int, column: int):
        """Sum these entries by the bins at `column`, or for a column of -1 all together."""
        cells = ptr32(self.cells)
        outcomes = ptr32(self.outcomes)
        entries = ptr32(self.reservoir.entries)
        sample = ptr8(self.sample)
        actions = int(self.job.classes)
        last_bin = int(self.job.bins) - 1
        base = 0
        if column < 0:
            base = int(self.sums_at)
            column = last_bin = 0
        for cell in range(base, base + 2 * actions * (last_bin + 1)):
            cells[cell] = 0
        for row in range(start, stop):
            slot = entries[row] & _ENTRY_SLOT
            cell = base + 2 * actions * (sample[(column >> 3) + slot] >> (column & 7) & last_bin)
            for at in range(slot * actions, slot * actions + actions):
                if outcomes[at]:
                    cells[cell] += 1
                    cells[cell + 1] += outcomes[at] - 1
                cell += 2

    def sum_node(self, node: int, column: int) -> None:
        nodes = self.memory["nodes"]
        self.sum_rows(nodes[node + _START], nodes[node + _STOP], column)

    def is_mixed(self, node: int) -> bool:
        nodes = self.memory["nodes"]
        self.sum_node(node, -1)
        return nodes[node + _STOP] - nodes[node + _START] >= 2 * self.job.leaf_rows

    def search(self, nodes: "Any", node: int, feature: int) -> None:
        self.sum_node(node, self.column(feature))
        self.scan(nodes, node, feature, 2 * self.job.classes, 0)

    @micropython.viper
    def gain(self) -> int:
        """Half the log of the fall in squared error from the cut that `cells` hold: 16 bits."""
        cells = ptr32(self.cells)
        width = 2 * int(self.job.classes)
        first = int(self.sums_at)
        shift = int(self.gain_shift)
        dampings = ptr32(self.dampings)
        fall = 0
        for right in range(2):
            most = 0
            at = first
            while at < first + width:
                count = cells[at + width]
                centred = cells[at + width + 1]
                if right:
                    count = cells[at] - count
                    centred = cells[at + 1] - centred
                if count:
                    centred -= count * (cells[at + 1] // cells[at])
                    centred = (centred if centred > 0 else 0 - centred) >> shift
                    centred >>= dampings[at - first >> 1]
                    fall += centred * centred // (count + _PRIOR_ROWS)
                    if count > most:
                        most = count
                at += 2
            if most < int(self.job.leaf_rows):
                return 0
        return int(log2(fall + 1)) >> 1

    def emit(self, code: "array[int]", at: int) -> None:
        self.memory["UNIT"][0] = self.vote_unit
        super().emit(code, at)

    def merits(self, node: int) -> int:
        cells, first = self.cells, self.totals_at
        self.find_losses(node, 0, self.most_vote)
        for cell in range(first, first + self.job.classes):
            cells[cell] = self.most_vote - cells[cell]
        return _FULL_VOTE

    def find_losses(self, node: int, priors_at: int, most: int) -> None:
        """Put in the cells from `totals_at` how many votes more than the best each action costs."""
        cells, first, actions = self.cells, self.totals_at, self.job.classes
        self.sum_node(node, -1)
        least = 0
        for action in range(actions):
            at = self.sums_at + 2 * action
            total = cells[at + 1] + _PRIOR_ROWS * self.estimates[priors_at + action]
            cells[first + action] = mean = total // (cells[at] + _PRIOR_ROWS)
            least = min(least, mean) if action else mean
        for cell in range(first, first + actions):
            cells[cell] = shifted(cells[cell] - least, self.vote_shift, most)


def shifted(value: int, shift: int, most: int) -> int:
    """value * 2 ** shift, but no more than `most`."""
    if shift <= 0:
        return min(value >> min(-shift, 30), most)
    return most if value > most >> min(shift, 30) else value and value << shift
