"""The learner whose member is the sample itself, sorted."""

import micropython
from micropython import const

from smidgen.ensembles.nearest import precedes
from smidgen.learners.learner import Learner

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator

_ENTRY_SLOT = const(0xFFF)
_SEARCH_WORK = const(40)


class KeepRows(Learner):
    def steps(self) -> "Iterator[int]":
        job, entries = self.job, self.reservoir.entries
        while True:
            self.count = self.reservoir.size
            lead = job.trained % job.rounds * job.features // job.rounds
            for size in range(1, self.count):
                _insert(entries, size, self.sample, lead, job.features)
                yield _SEARCH_WORK + size // 4
            yield 0


@micropython.viper
def _insert(entries: ptr32, size: int, sample, lead: int, features: int):
    """Move the entry at `size` to its place among those before it, which are sorted."""
    entry = entries[size]
    first = (entry & _ENTRY_SLOT) * features
    low = 0
    high = size
    while low < high:
        middle = low + high >> 1
        other = (entries[middle] & _ENTRY_SLOT) * features
        if precedes(sample, first, sample, other, lead, features):
            high = middle
        else:
            low = middle + 1
    while size > low:
        entries[size] = entries[size - 1]
        size -= 1
    entries[low] = entry
