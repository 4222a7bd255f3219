"""Naive Bayes over bins, as a table of votes."""

import micropython
from micropython import const

from smidgen.fixed import log2
from smidgen.learners.learner import Learner
from smidgen.sample import histogram, totals

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator

_SMOOTHING_ROWS = const(1)


class Bayes(Learner):
    """Fills `member`: a row of cells for each feature's bins, then one for the prior."""

    def steps(self) -> "Iterator[int]":
        job, reservoir = self.job, self.reservoir
        cells, member = self.cells, self.memory["member"]
        bins, classes = job.bins, job.classes
        while True:
            entries, size = reservoir.entries, reservoir.size
            total = totals(cells, entries, 0, size, self.totals_at, classes)
            smoothing = min(_SMOOTHING_ROWS * reservoir.unit, 4096)
            for feature in range(job.features):
                column = self.column(feature)
                histogram(cells, entries, 0, size, self.sample, column, bins, classes)
                first = feature * self.totals_at
                _likelihoods(member, first, cells, self.totals_at, classes, total, smoothing)
                yield size + 4 * self.scan_work
            prior = job.features * self.totals_at
            for label in range(classes):
                member[prior + label] = log2(cells[self.totals_at + label] + 1)
            yield 0


@micropython.viper
def _likelihoods(
    member: ptr16, first: int, cells: ptr32, count: int, classes: int, total: int, smoothing: int
):
    """log2(1 + P(bin | class) * total / smoothing), which is under 16 octaves and so 16 bits.

    Smoothing every class by the same amount makes an empty bin say nothing.
    """
    least = int(log2(smoothing))
    for cell in range(count):
        weight = cells[cell]
        if weight:
            weight = int(log2(weight * total // cells[count + cell % classes] + smoothing)) - least
        member[first + cell] = weight
