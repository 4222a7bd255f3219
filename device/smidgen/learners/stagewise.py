"""What boosted Bayes and the SVM share: a table of votes, improved in stages.

In each stage a row pulls its own class up and its strongest rival down, by a share of its
weight that falls as its lead grows. Subclasses say how it falls, and how pulls move the table.
"""

import micropython
from micropython import const

from smidgen.ensembles.table import table_votes
from smidgen.learners.learner import Learner
from smidgen.sample import histogram, totals
from smidgen_shared.buffers import new_buffer

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_NO_VOTE = const(0x8000)  # cells are unsigned, so they start in the middle
_PULL_BITS = const(8)
_SWEEP_WORK = const(4000)
_ROW_WORK = const(48)  # beside its cells
_ENTRY_SLOT = const(0xFFF)
_ENTRY_LABEL_SHIFT = const(12)
_ENTRY_WEIGHT_SHIFT = const(18)
_CLASS_MASK = const(0x3F)


class Stagewise(Learner):
    """`cells` sum the upward pulls by bin and class, and `rivals` the downward ones."""

    stages = 0  # at most 32, which `plan.schedule` allows for

    def __init__(self, *given: "Any") -> None:
        super().__init__(*given)
        self.member, self.rivals = self.memory["member"], self.memory["rivals"]
        self.votes = new_buffer(4, self.job.classes)
        self.stage = self.pulled = 0

    def pull(self, lead: int) -> int:
        """The share of its weight, in 256ths, with which a row of this lead pulls."""
        raise NotImplementedError

    def move_feature(self, feature: int) -> None:
        raise NotImplementedError

    def move_prior(self, first: int) -> None:
        raise NotImplementedError

    def steps(self) -> "Iterator[int]":
        job, reservoir = self.job, self.reservoir
        ups, downs = reservoir.numbers, reservoir.priorities  # both are free while fitting
        bins, classes = job.bins, job.classes
        row_work = job.features * classes + _ROW_WORK
        while True:
            size = reservoir.size
            for feature in range(job.features + 1):
                _level(self.member, feature * self.totals_at, self.totals_at, len(self.member))
                yield self.totals_at
            for stage in range(self.stages):
                self.stage = stage
                start = 0
                while start < size:
                    stop = min(size, start + _SWEEP_WORK // row_work + 1)
                    self._weigh_pulls(ups, downs, start, stop)
                    yield (stop - start) * row_work
                    start = stop
                totals(self.rivals, downs, 0, size, self.totals_at, classes)
                self.pulled = totals(self.cells, ups, 0, size, self.totals_at, classes)
                if not self.pulled:
                    break
                for feature in range(job.features):
                    column = self.column(feature)
                    histogram(self.cells, ups, 0, size, self.sample, column, bins, classes)
                    histogram(self.rivals, downs, 0, size, self.sample, column, bins, classes)
                    self.move_feature(feature)
                    yield 2 * size + 4 * self.scan_work
                self.move_prior(job.features * self.totals_at)
            yield 0

    @micropython.viper
    def _weigh_pulls(self, ups: ptr32, downs: ptr32, start: int, stop: int):
        """Write two entries for each row, of equal weight: its own class's and its rival's."""
        job, sample = self.job, self.sample
        entries = ptr32(self.reservoir.entries)
        votes = ptr32(self.votes)
        classes = int(job.classes)
        stride = int(job.sample) + 1
        for at in range(start, stop):
            slot = entries[at] & _ENTRY_SLOT
            label = entries[at] >> _ENTRY_LABEL_SHIFT & _CLASS_MASK
            table_votes(
                self.member, 0, sample, slot, stride, self.votes, job.features, job.bins, classes
            )
            rival = (label + 1) % classes  # so that ties do not all fall on one class
            for other in range(classes):
                if other != label and votes[other] > votes[rival]:
                    rival = other
            pull = int(self.pull(votes[label] - votes[rival]))
            weight = (entries[at] >> _ENTRY_WEIGHT_SHIFT) * pull + (1 << _PULL_BITS - 1)
            entry = weight >> _PULL_BITS << _ENTRY_WEIGHT_SHIFT | slot
            ups[at] = entry | label << _ENTRY_LABEL_SHIFT
            downs[at] = entry | rival << _ENTRY_LABEL_SHIFT


@micropython.viper
def _level(member: ptr16, first: int, count: int, size: int):
    for cell in range(first, first + count if first + count < size else size):
        member[cell] = _NO_VOTE


@micropython.viper
def move(member: ptr16, cell: int, by: int):
    """Add to a cell, which stops at the ends of its 16 bits."""
    vote = member[cell] + by
    member[cell] = 0 if vote < 0 else vote if vote < 0xFFFF else 0xFFFF
