"""A model that predicts. Training adds to it; `smidgen.load` can give just this."""

import micropython
from micropython import const

from smidgen import staged
from smidgen.ensembles.forest import Forest
from smidgen.rows import Reader
from smidgen_shared.buffers import new_buffer
from smidgen_shared.job import Job

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any


class Model:
    learning = False

    def __init__(self, job: Job, memory: "dict[str, Any]") -> None:
        self.job, self.memory = job, memory
        self.ready = False
        self.origin: tuple[str, bytes] | None = None  # the file that it came from, and its checksum
        self.reader = Reader(job.features, "f" if job.window else job.input)
        self.votes = new_buffer(4, 2 * job.classes)
        make = Forest
        if job.has_tables():
            from smidgen.ensembles.table import Table as make
        elif job.learner == "nearest":
            from smidgen.ensembles.nearest import Nearest as make
        self.ensemble: Any = make(job, memory, self.reader.keys, self.votes)
        self.alarm: Any = None
        if job.false_alarms:
            from smidgen.alarm import Alarm

            self.alarm = Alarm(job, memory, self.reader.keys, self.ensemble)
        self._calls = self.reader.read, (self.alarm or self.ensemble).decide  # bound once

    @property
    def state(self) -> str:
        return "ready" if self.ready else "warming up"

    @micropython.viper
    def predict(self, row: object):
        """The index of the class, or None while the model is still warming up."""
        read, decide = self._calls
        read(row)
        return decide() if self.ready else None

    def score(self, row: object) -> "int | None":
        """Class 1's lead over the best other class, or how anomalous; None while warming up."""
        self.reader.read(row)
        if not self.ready:
            return None
        if self.alarm:
            return self.alarm.score()
        self.ensemble.tally()
        votes = self.votes
        rival = votes[0]
        for label in range(2, self.job.classes):
            rival = max(rival, votes[label])
        return votes[1] - rival

    def explain(self, row: object, count: int = 3) -> "list[int] | None":
        """The positions of the features that make a row anomalous, the most to blame first."""
        self.reader.read(row)
        return self._detector().explain(count) if self.ready else None

    def set_false_alarms(self, rate: float) -> None:
        """Move a detector's threshold, with no retraining."""
        self._detector().set_false_alarms(rate)

    def _detector(self) -> "Any":
        if not self.alarm:
            raise ValueError("this model is a classifier, not a detector")
        return self.alarm

    def learn(self, row: object, label: "Any" = 0, cost: "Any" = 1) -> None:
        raise ValueError("this model only predicts: load it with learn=True or drift=True")

    def save(self, path: str) -> None:
        staged(_store, self, path)


def _store(model: Model, path: str) -> None:
    from smidgen.storage import save

    save(model, path)
