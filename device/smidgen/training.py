"""The training loop: a survey for the edges, then one sample and one member a round."""

from array import array

import micropython
from micropython import const

from smidgen.bins import kinds_of, to_bins
from smidgen.edges import cut_edges, forget, sorted_keys, store_keys, survey
from smidgen.fixed import draw, log_cost
from smidgen.model import Model
from smidgen.reservoir import Reservoir
from smidgen_shared.buffers import new_buffer
from smidgen_shared.job import Job

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_DRAW_MASK = const(0x3FFFFFFF)
_CATEGORY = const(1)
_ROWS_A_STEP = const(256)

# What a pass over the rows is for. The first three also name separate streams of draws.
_SURVEY = const(0)
_SAMPLING = const(1)
_FITTING = const(2)
_CHECKING = const(3)
_DONE = const(4)

_SEQUENCES = (tuple, list)


class Trainer(Model):
    """Subclasses give the acceptance weight. Everything is allocated here, once."""

    by_cost = False  # whether a kept row counts by its acceptance weight
    mixed_classes = True  # whether a member needs rows of two classes

    def __init__(
        self, make_learner: "Any", job: Job, parts: "Any", pauses: "Any", survey_rows: int
    ) -> None:
        memory = {}
        for name, item_bytes, count in parts:
            memory[name] = new_buffer(item_bytes, count)
        super().__init__(job, memory)
        self.kinds = kinds_of(job)
        self.reservoir = Reservoir(memory)
        self.learner = make_learner(job, memory, self.reservoir, self.kinds)
        edges, keys = memory.get("EDGE"), self.reader.keys
        self._hot = edges, keys, self.kinds, job.bins, memory["sample"], job.sample + 1
        self.costs = array("I", (job.z,))  # float32 bits of the current row's cost
        self._z = max(0, log_cost(self.costs))
        self._survey_schedule, self._round_schedule = pauses
        self._survey_rows = survey_rows
        self._steps: Any = self._work(self.learner.steps())
        self._restart()

    def frozen(self) -> Model:
        """Hand the members to a model that only predicts. This one then trains no more."""
        self.phase, self._steps = _DONE, None
        model = Model(self.job, {tag: data for tag, data in self.memory.items() if tag.isupper()})
        model.ensemble.restore(self.ensemble.used)
        model.ready, model.origin = self.ready, self.origin
        return model

    @property
    def learning(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Whether `learn` can still change the model."""
        return self.phase != _DONE

    def fit(self, source: "Any") -> "Trainer":
        """Train afresh from a source that can be read again and again.

        That is a list or other iterable of what `learn` takes, a function that returns one, or
        an object whose `feed(trainer)` offers the rows itself.
        """
        if not self._steps:
            raise ValueError("a frozen model cannot train again")
        if hasattr(source, "__next__"):
            raise ValueError("this source cannot be read again: pass a function that makes it")
        for _ in range(2 * self.ready):  # a bad source must not cost the model that is here
            self._open(_CHECKING)
            self._read(source)
        self._restart()
        while self.phase == _SURVEY or self.job.trained < self.job.rounds:
            self._read(source)
            self._spend(_DRAW_MASK)
            self._commit()
        return self

    def _read(self, source: "Any") -> None:
        try:
            if hasattr(source, "feed"):
                source.feed(self)
            else:
                self._feed(source() if callable(source) else source)
            if not self.reservoir.offered:
                raise ValueError("no rows with a cost, or a source that cannot be read again")
            if self.phase != _SAMPLING and not self._can_fit():
                raise ValueError("training needs rows of two classes, with a cost above zero")
        except BaseException:
            self.resume()
            raise

    @micropython.viper
    def _feed(self, rows):
        number = 0
        sequences = _SEQUENCES
        for item in rows:
            if item:  # None is a gap between recordings, which matters only to windows
                size = int(len(item)) if isinstance(item, sequences) else 0
                if size == 3:
                    label = self.take(item[0], item[1], item[2])
                else:
                    label = self.take(item[0], item[1], 1) if size == 2 else self.take_alone(item)
                self.present(number, label)
                number = number + 1 & _DRAW_MASK

    def learn(self, row: object, label: "Any" = None, cost: "Any" = 1) -> None:
        """Learn from one row of a stream. Each call does a bounded share of the work."""
        self.advance(self.take(row, label, cost))

    @micropython.viper
    def advance(self, label):
        """Move the stream on by the current row."""
        phase = int(self.phase)
        if phase == _DONE:
            return
        number = int(self._number)
        left = int(self._rows_left) - 1
        self._rows_left = left
        if left >= int(self._pause):
            self.present(number, label)
        elif phase == _SURVEY or self._can_fit():
            self._spend(int(self._call_work) if left else _DRAW_MASK)
            if left == 0:
                self._commit()
                return
        else:  # nothing to tell apart yet, so this round goes on
            self._rows_left = left + int(self.job.rows_per_round)
            self.present(number, label)
        self._number = number + 1 & _DRAW_MASK

    def take(self, row: object, label: "Any", cost: "Any") -> int:
        """Check one of the caller's rows and make it the current one. Return its label."""
        raise NotImplementedError

    def take_alone(self, item: object) -> int:
        """Take an item of a source that has no label beside it."""
        raise ValueError("a source must give (row, label) or (row, label, cost)")

    def weight(self, number: int) -> int:
        """The current row's log acceptance weight, or -1 if it must not be kept."""
        raise NotImplementedError

    @micropython.viper
    def offer(self, number: int, label: int):
        """Pass the current row to the sampler, and store it if it is kept."""
        phase = int(self.phase)
        if phase == _SURVEY:
            self.observe()
        weight = int(self.weight(number))
        if weight < 0:
            return
        reservoir = self.reservoir
        offered = int(reservoir.offered)
        if offered < _DRAW_MASK:
            reservoir.offered = offered + 1
        if offered == 0:
            self._first_label = label
        elif label != int(self._first_label):
            self._mixed = True
        slot = int(reservoir.offer(number, weight, label))
        if slot >= 0 and phase != _CHECKING:
            self.store(slot)

    present = offer  # of each row that the caller gives; a method may make more offers of it

    def forget(self) -> None:
        forget(self.memory["EDGE"], self.kinds, self.job.features, self.job.bins)

    def observe(self) -> None:
        survey(self.memory["EDGE"], self.reader.keys, self.kinds, self.job.features, self.job.bins)

    @micropython.viper
    def store(self, slot: int):
        edges, keys, kinds, bins, sample, stride = self._hot
        if int(self.phase) == _SURVEY:
            store_keys(keys, len(kinds), sample, slot, self._survey_rows)
        else:
            to_bins(edges, keys, kinds, bins, sample, slot, stride)

    def _can_fit(self) -> bool:
        return self._mixed or not self.mixed_classes

    def _restart(self) -> None:
        self.job.trained = 0
        self.ready = False
        self.ensemble.clear()
        self.resume()

    def resume(self) -> None:
        """Start the pass that comes next for the members that there are."""
        job = self.job
        if not job.trained:
            self.forget()
        more = job.trained < job.rounds or job.drift
        self._open((_SAMPLING if more else _DONE) if job.trained else _SURVEY)

    def _open(self, phase: int) -> None:
        job = self.job
        self.phase, self._number, self._first_label = phase, 0, 0
        self._mixed = self._finished = False
        if phase == _SURVEY:
            self.reservoir.open(self.key(_SURVEY), self._survey_rows, 0)
            self._rows_left = job.warmup
            self._pause, self._call_work = self._survey_schedule
        else:
            self.reservoir.open(self.key(_SAMPLING, job.trained), job.sample + 1, self._z)
            self._rows_left = job.rows_per_round
            self._pause, self._call_work = self._round_schedule

    def key(self, purpose: int, member: int = 0) -> int:
        return draw(draw(draw(0, self.job.seed), purpose), member)

    def _spend(self, work: int) -> None:
        """Go on with the pass's fitting until `work` is used up or nothing is left."""
        try:
            while work > 0 and not self._finished:
                done = next(self._steps)
                self._finished = not done
                work -= done
        except BaseException:  # such as Ctrl-C, which ends the generators: redo this pass
            self._steps = self._work(self.learner.steps())
            self.resume()
            raise

    def _work(self, fitting: "Iterator[int]") -> "Iterator[int]":
        """What follows each pass, in steps. Yields as `Learner.steps` does."""
        job, reservoir = self.job, self.reservoir
        while True:
            if self.phase == _SURVEY:
                for feature in range(job.features):
                    self._cut(feature)
                    yield 32 * self._survey_rows
            else:
                reservoir.thin(job.sample)
                yield 12 * job.sample
                for start in range(0, reservoir.size * self.by_cost, _ROWS_A_STEP):
                    self.recover(start, min(start + _ROWS_A_STEP, reservoir.size))
                    yield 12 * _ROWS_A_STEP
                reservoir.weigh(self.by_cost)
                yield 4 * job.sample
                self.learner.key = self.key(_FITTING, job.trained)
                work = next(fitting)
                while work:
                    yield work
                    work = next(fitting)
            yield 0

    def recover(self, start: int, stop: int) -> None:
        self.reservoir.recover(start, stop)

    def _cut(self, feature: int) -> None:
        if not self.kinds[feature] & _CATEGORY:
            job, found, keys = self.job, self.memory["EDGE"], self.reservoir.priorities
            first, column = feature * job.bins, 4 * feature * self._survey_rows
            rows = self.reservoir.size
            count = sorted_keys(keys, self.memory["sample"], column, rows, found, first)
            cut_edges(found, first, job.bins, keys, count)

    def _commit(self) -> None:
        if self.phase == _SURVEY:
            self._open(_SAMPLING)
            return
        self.ensemble.add(self.learner)
        job = self.job
        job.trained += 1
        if job.trained == _DRAW_MASK:  # wrap by whole turns of the ensemble
            job.trained = job.rounds + job.trained % job.rounds
        self.ready = self.ready or not job.false_alarms  # a detector must calibrate first
        self.resume()
