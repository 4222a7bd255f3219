"""The training loop: a survey for the edges, then one sample and one member a round."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from smidgen_host.reference import edges as binning
from smidgen_host.reference.fixed import NEVER, log_cost, subkey
from smidgen_host.reference.model import Model
from smidgen_host.reference.registry import learner_class, method_class
from smidgen_host.reference.reservoir import Kept, select, thin, weigh
from smidgen_host.reference.rows import Rows, to_keys
from smidgen_host.reference.sample import Sample
from smidgen_shared.job import Job
from smidgen_shared.plan import schedule, survey_rows

# What a key is for. Each purpose has its own stream of draws.
SURVEY, SAMPLING, FITTING, CALIBRATING, SYNTHETIC, RELABELLING = 0, 1, 2, 5, 6, 7


@dataclass(frozen=True)
class Pass:
    """The few rows of one pass that decide its outcome: all that a board needs to be sent."""

    numbers: np.ndarray  # rising
    labels: np.ndarray
    costs: np.ndarray
    values: np.ndarray  # float32 as given, or uint8 bins
    offered: int


class Trainer:
    """Subclasses give the acceptance weight. The defaults here are costing's."""

    def __init__(self, job: Job, rows: Rows, resume: Model | None = None) -> None:
        self.job, self.rows = copy.copy(job), rows
        self.model = Model(self.job, copy.deepcopy(resume.sections) if resume else {})
        self.z = int(log_cost(np.array([job.z], np.uint32).view(np.float32))[0]) if job.z else 0

    @property
    def edges(self) -> np.ndarray:
        return self.model.sections["EDGE"].reshape(self.job.features, self.job.bins)

    def key(self, purpose: int, member: int | None = None) -> int:
        member = self.job.trained if member is None else member
        return subkey(subkey(subkey(0, self.job.seed), purpose), member)

    def fit(self) -> Iterator[Pass]:
        """Train as the board's `fit` does, pausing after each pass."""
        everything = range(len(self.rows))
        yield self.survey(everything)
        while self.job.trained < self.job.rounds:
            yield self.round(everything, self.weights(everything))

    def learn(self) -> None:
        """Train as the board's `learn` does when it is given each row once, in order."""
        self.learn_rounds(range(len(self.rows)))

    def learn_rounds(self, stream: range) -> None:
        job, start = self.job, 0
        if not job.trained:
            if len(stream) < job.warmup:
                return
            self.survey(range(job.warmup - schedule(job, job.warmup, True)[0]))
            start = job.warmup
        pause = schedule(job, job.rows_per_round, False)[0]
        stop = start + job.rows_per_round
        while stop <= len(stream) and (job.trained < job.rounds or job.drift):
            span = range(start, stop - pause)
            if self.can_fit(span):
                self.round(span, self.weights(span))
                start = stop
            stop += job.rows_per_round

    def weights(self, span: range) -> np.ndarray:
        """The log acceptance weight of each row in the span, for the round at hand."""
        raise NotImplementedError

    def can_fit(self, span: range) -> bool:
        """Whether a member could learn anything from these rows."""
        labels = self.rows.labels[span.start : span.stop][self.weights(span) != NEVER]
        return len(labels) > 0 and labels.min() != labels.max()

    def survey(self, span: range) -> Pass:
        job = self.job
        found = binning.survey(job, self.rows.features, span)
        weights = self.survey_weights(span)
        kept = select(self.key(SURVEY), weights, survey_rows(job))
        keys = to_keys(self.rows.features[span.start + kept.numbers])
        self.settle(found, keys)
        labels = self.rows.labels[span.start : span.stop]
        eligible = weights != NEVER
        first = int(np.argmax(eligible))
        second_class = int(np.argmax(eligible & (labels != labels[first])))
        numbers = np.unique([*kept.numbers, *(found.witnesses - span.start), first, second_class])
        return self.raw_pass(span.start + numbers, kept.offered)

    def survey_weights(self, span: range) -> np.ndarray:
        return self.weights(span)

    def settle(self, found: binning.Survey, sample: np.ndarray) -> None:
        """Keep what the rounds need of the survey and of its sample of keys."""
        self.model.sections["EDGE"] = binning.cut_edges(self.job, found, sample).ravel()

    def raw_pass(self, numbers: np.ndarray, offered: int) -> Pass:
        rows = self.rows
        return Pass(
            numbers, rows.labels[numbers], rows.costs[numbers], rows.features[numbers], offered
        )

    def round(self, span: range, weights: np.ndarray) -> Pass:
        job = self.job
        held = select(self.key(SAMPLING), weights, job.sample + 1, self.z)
        bins, labels, costs = self.gather(span, held.numbers)
        kept, z = thin(held, job.sample, self.z)
        count = len(kept.numbers)
        sample = Sample(bins[:count], labels[:count], self.weigh(kept, z))
        self.model.ensemble.add(self.member(sample, kept, costs[:count]))
        job.trained += 1
        order = np.argsort(held.numbers)
        return Pass(held.numbers[order], labels[order], costs[order], bins[order], held.offered)

    def member(self, sample: Sample, kept: Kept, costs: np.ndarray) -> np.ndarray:
        return learner_class(self.job)(self.job, self.edges).fit(sample, self.key(FITTING))

    def gather(self, span: range, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The bins, labels and costs of the rows with these numbers."""
        rows = span.start + numbers
        bins = binning.to_bins(self.job, self.edges, to_keys(self.rows.features[rows]))
        return bins, self.rows.labels[rows].astype(np.int64), self.rows.costs[rows]

    def weigh(self, kept: Kept, z: int) -> np.ndarray:
        return weigh(kept.weights, z)


def make_trainer(job: Job, rows: Rows, resume: Model | None = None) -> Trainer:
    return method_class(job)(job, rows, resume)


def fit(job: Job, rows: Rows) -> Model:
    trainer = make_trainer(job, rows)
    for _ in trainer.fit():
        pass
    return trainer.model


def learn(job: Job, rows: Rows, resume: Model | None = None) -> Model:
    trainer = make_trainer(job, rows, resume)
    trainer.learn()
    return trainer.model


def passes(job: Job) -> int:
    """How many times `fit` reads its rows."""
    return 1 + job.rounds + bool(job.false_alarms)
