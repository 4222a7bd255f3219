"""What every learner is given, and how it hands back control."""

import micropython
from micropython import const

from smidgen.reservoir import Reservoir
from smidgen_shared.job import Job

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class Learner:
    def __init__(
        self, job: Job, memory: "dict[str, Any]", reservoir: Reservoir, kinds: bytearray
    ) -> None:
        self.job, self.memory, self.reservoir, self.kinds = job, memory, reservoir, kinds
        self.sample, self.cells = memory["sample"], memory["histogram"]
        self.totals_at = job.bins * job.classes  # class totals follow the histogram's cells
        self.hot = self.cells, reservoir.entries, self.sample, job.bins, job.classes, job.leaf_rows
        self.scan_work = 2 * self.totals_at + 200
        # Every attribute is made here, since adding one later can allocate.
        self.key = self.count = 0

    @micropython.viper
    def column(self, feature: int) -> int:
        job = self.job
        packed = int(int(job.bins) <= 16)
        return 8 * (feature >> packed) * (int(job.sample) + 1) + 4 * (feature & packed)

    def steps(self) -> "Iterator[int]":
        """Fit member after member. Yield the work of each step, and 0 when a member is done.

        It never ends, because making a new generator would allocate.
        """
        raise NotImplementedError
