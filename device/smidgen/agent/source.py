"""Rows that arrive over the link, as a source for `fit` and `learn`."""

from array import array

from micropython import const

from smidgen.agent.link import Link
from smidgen.bins import from_bins
from smidgen_shared import commands
from smidgen_shared.buffers import new_buffer

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any


class LinkSource:
    def __init__(self, link: Link, model: "Any") -> None:
        self.link, self.model = link, model
        values = len(model.reader.view)
        item_bytes = model.reader.item_bytes
        self.row, self.row_bytes = new_buffer(item_bytes, values), item_bytes * values
        self.bins, self.label = bytearray(model.job.features), bytearray(1)
        self.number = array("I", (0,))

    def read_row(self) -> "Any":
        self.link.readinto(self.row, self.row_bytes)
        return self.row

    def read_outcome(self) -> int:
        """Read a row's costs into the trainer, and return its label."""
        link, costs = self.link, self.model.costs
        link.readinto(self.label, 1)
        link.readinto(costs, 4 * len(costs))
        if self.label[0] >= self.model.job.classes:
            raise ValueError("a label is out of range")
        return self.label[0]

    def feed(self, trainer: "Any") -> None:
        """One pass. The host may leave out rows that cannot change its outcome."""
        link, job, reader = self.link, trainer.job, trainer.reader
        last = -1
        while True:
            kind, count = link.unpack("<BI")
            if kind == commands.END:
                trainer.reservoir.offered = max(trainer.reservoir.offered, min(count, 1 << 29))
                return
            if kind != commands.RAW and (kind != commands.BINNED or "EDGE" not in trainer.memory):
                raise ValueError("unknown kind of row")
            for _ in range(count):
                link.readinto(self.number, 4)
                if not last < self.number[0] < 1 << 30:
                    raise ValueError("rows are out of order")
                last = self.number[0]
                label = self.read_outcome()
                if kind == commands.BINNED:
                    link.readinto(self.bins, job.features)
                    from_bins(
                        trainer.memory["EDGE"], self.bins, reader.keys, job.features, job.bins
                    )
                    trainer.offer(last, label)
                else:
                    reader.read(self.read_row())
                    trainer.present(last, label)
