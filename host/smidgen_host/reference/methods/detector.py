"""What both detectors add to the training loop: fences, calibration, and care under drift."""

from collections.abc import Iterator

import numpy as np

from smidgen_host.reference import edges as binning
from smidgen_host.reference.alarm import FLAGS, HIGHEST, LOWEST, MAY_BE_MISSING, TIGHT, TYPICAL
from smidgen_host.reference.fixed import DRAW_MASK, NEVER, UNIT_WEIGHT, draw
from smidgen_host.reference.rows import MISSING, TOP, to_keys
from smidgen_host.reference.training import CALIBRATING, Pass, Trainer
from smidgen_shared.plan import schedule
from smidgen_shared.rates import (
    MOST_SCORE,
    TOP_SCORES,
    alarm_limit,
    calibration_block,
    calibration_cutoff,
)

_MANY_CODES = to_keys(np.array([30]))[0]  # with as many, a new one is no surprise


class Detector(Trainer):
    most_held_out = DRAW_MASK
    cutoff = -1  # rows whose draw is at most this calibrate the threshold
    block = 0

    def fit(self) -> Iterator[Pass]:
        self.block = calibration_block(self.job, len(self.rows))
        self.cutoff = calibration_cutoff(len(self.rows), self.block, self.most_held_out)
        yield from super().fit()
        numbers = np.flatnonzero(self.calibrates(len(self.rows)))
        needed = self.raw_pass(numbers, len(self.rows))
        self._become_ready(self.alarm.score(to_keys(needed.values)))
        yield needed

    def calibrates(self, rows: int) -> np.ndarray:
        drawn = draw(self.key(CALIBRATING, 0), np.arange(rows)).view(np.int32) <= self.cutoff
        return drawn & self.held_out(rows) if self.block else drawn

    def held_out(self, rows: int) -> np.ndarray:
        return np.arange(rows) // self.block % 3 == 1 if self.block else self.calibrates(rows)

    def learn(self) -> None:
        job = self.job
        start = 0
        if "CALI" not in self.model.sections:
            start = job.warmup + job.rounds * job.rows_per_round + job.calibration
            if len(self.rows) < start:
                raise ValueError(f"a detector needs {start} live rows before it is ready")
            self.learn_rounds(range(start - job.calibration))
            self._stretch(binning.survey(job, self.rows.features, range(job.warmup, start)))
            keys = to_keys(self.rows.features[start - job.calibration : start])
            self._become_ready(self.alarm.score(keys))
        if job.drift:
            self._drift(start)

    def _drift(self, start: int) -> None:
        """A round full of alarms is a fault, until it has lasted past all patience."""
        job, size = self.job, self.job.rows_per_round
        patience, pause = job.patience // size, schedule(job, size, False)[0]
        unrest, noted = 0, np.empty(0, np.int64)
        for first in range(start, len(self.rows) - size + 1, size):
            scores = self.model.score(self.rows.features[first : first + size])
            gross = scores > min(2 * self.alarm.threshold, MOST_SCORE)
            calm = (scores > self.alarm.threshold).sum() <= alarm_limit(size, job.false_alarms)
            noted = np.append(noted, scores[~gross])[: job.calibration]
            if calm:
                unrest = unrest - 1 if unrest > patience else 0
            else:
                unrest = min(unrest + 1, patience + job.rounds + 1)
            if not calm and unrest <= patience + job.rounds:
                noted = noted[:0]
            if len(noted) == job.calibration:
                self._calibrate(noted)
                noted = noted[:0]
            if (calm or unrest > patience) and not gross[:-pause].all():
                span = range(first, first + size - pause)
                weights = self.weights(span).reshape(len(span), -1)
                self.round(span, np.where(gross[:-pause, None], NEVER, weights).ravel())

    @property
    def alarm(self):
        assert self.model.alarm
        return self.model.alarm

    def weights(self, span: range) -> np.ndarray:
        weights = self.survey_weights(span)
        return np.where(self.held_out(len(span)), NEVER, weights) if self.block else weights

    def survey_weights(self, span: range) -> np.ndarray:
        return np.broadcast_to(np.int32(UNIT_WEIGHT), len(span))

    def can_fit(self, span: range) -> bool:
        return True

    def settle(self, found: binning.Survey, sample: np.ndarray) -> None:
        self.model.sections["FENC"] = np.tile(np.array([0, TOP, 0, 0], "u4"), self.job.features)
        self._stretch(found)
        for feature in range(self.job.features):
            keys = found.sorted_keys(sample, feature)
            if len(keys):
                typical = 0 if feature in self.job.categorical else len(keys) // 2
                self.alarm.fences[TYPICAL, feature] = keys[typical]

    def _stretch(self, found: binning.Survey) -> None:
        fences = self.alarm.fences
        fences[FLAGS, found.has_missing] |= MAY_BE_MISSING
        lowest = np.where(found.lowest == MISSING, TOP, found.lowest)
        fences[LOWEST] = np.minimum(fences[LOWEST], lowest)
        fences[HIGHEST] = np.maximum(fences[HIGHEST], found.highest)

    def _become_ready(self, scores: np.ndarray) -> None:
        self._calibrate(scores)
        fences = self.alarm.fences
        for feature in self.job.categorical:
            if fences[HIGHEST, feature] < _MANY_CODES:
                fences[FLAGS, feature] |= TIGHT

    def _calibrate(self, scores: np.ndarray) -> None:
        top = np.sort(np.minimum(scores, MOST_SCORE))[::-1][:TOP_SCORES]
        section = self.model.sections["CALI"] = np.zeros(TOP_SCORES + 2, np.uint16)
        section[0], section[1 : len(top) + 1] = len(scores), top
