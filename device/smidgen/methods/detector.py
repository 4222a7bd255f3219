"""What both detectors add to the training loop: fences, calibration, and care under drift."""

import micropython
from micropython import const

from smidgen.edges import sorted_keys
from smidgen.fixed import draw
from smidgen.training import Trainer
from smidgen.words import clear_halves, copy_words
from smidgen_shared.rates import MOST_SCORE, alarm_limit, calibration_block, calibration_cutoff

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_DRAW_MASK = const(0x3FFFFFFF)
_UNIT_WEIGHT = const(150 * 4096)
_TOP_SCORES = const(1024)
_NEVER = const(-1)
_SURVEY = const(0)
_SAMPLING = const(1)
_CALIBRATING = const(5)
_FENCE_WORDS = const(4)
_LOWEST = const(1)
_HIGHEST = const(2)
_TYPICAL = const(3)
_TIGHT = const(1)
_MAY_BE_MISSING = const(2)
_MANY_CODES = const(0x41F00000 >> 8)  # the top bits of float32 30: new codes are then no surprise


class Detector(Trainer):
    mixed_classes = False
    most_held_out = _DRAW_MASK

    def __init__(self, *planned: "Any") -> None:
        self.cutoff = self.block = self.held_out_key = self._alarms = self._unrest = 0
        self._gross = False
        super().__init__(*planned)
        job = self.job
        self._alarm_limit = alarm_limit(job.rows_per_round, job.false_alarms)
        self.held_out_key = self.key(_CALIBRATING)
        self._forget_unrest()

    @micropython.viper
    def take(self, row: object, label, cost) -> int:
        self.reader.read(row)
        return 0

    def take_alone(self, item: "Any") -> int:
        return self.take(item, 0, 0)

    @micropython.viper
    def weight(self, number: int) -> int:
        if self._gross or (self.block and self.in_held_out_block(number)):
            return _NEVER
        return _UNIT_WEIGHT

    def in_held_out_block(self, number: int) -> bool:
        return self.block > 0 and number // self.block % 3 == 1

    def fit(self, source: "Any") -> Trainer:
        self._gross = False
        super().fit(source)
        self._read(source)
        self._become_ready()
        return self

    def present(self, number: int, label: int) -> None:
        if self.phase != _CALIBRATING:
            self.offer(number, 0)
            return
        self.reservoir.offered = 1
        if draw(self.held_out_key, number) <= self.cutoff and (
            not self.block or self.in_held_out_block(number)
        ):
            _note(self.memory["CALI"], self.alarm.score())

    @micropython.viper
    def advance(self, label):
        alarm, job = self.alarm, self.job
        phase = int(self.phase)
        self.cutoff, self.block = -1, 0  # live rows are all new, so none is held out
        if not self.ready:
            if phase != _SURVEY:  # a short warm-up alone would set the fences too close
                _stretch(alarm.fences, alarm.keys, job.features)
        elif phase == _SAMPLING:
            self._watch(alarm.score(), alarm.threshold)
        if phase != _CALIBRATING:
            Trainer.advance(self, label)
            return
        _note(alarm.calibration, alarm.score())
        if alarm.calibration[0] == job.calibration:
            self._become_ready()

    def _watch(self, score: int, threshold: int) -> None:
        """Under drift: count alarms, and gather scores for the next threshold."""
        self._alarms += score > threshold
        self._gross = score > 2 * threshold or score > MOST_SCORE
        if not self._gross and self.memory["scores"][0] < self.job.calibration:
            _note(self.memory["scores"], score)

    def resume(self) -> None:
        if self.job.trained >= self.job.rounds and not self.ready:
            clear_halves(self.alarm.calibration, _TOP_SCORES + 2)
            self._open(_CALIBRATING)
        else:
            self.alarm.refresh()
            super().resume()

    def _become_ready(self) -> None:
        _tighten(self.alarm.fences, self.kinds, self.job.features)
        self._forget_unrest()
        self.ready = True
        self.resume()

    def _forget_unrest(self) -> None:
        self._unrest = self._alarms = 0
        if self.job.drift:
            clear_halves(self.memory["scores"], _TOP_SCORES + 2)

    def forget(self) -> None:
        _reset(self.memory["FENC"], self.job.features)

    def observe(self) -> None:
        _stretch(self.alarm.fences, self.reader.keys, self.job.features)

    def sorted_feature(self, feature: int, store: "Any") -> int:
        """Sort a feature's surveyed keys into the priorities, and note the typical one."""
        fences, keys, at = self.alarm.fences, self.reservoir.priorities, feature * _FENCE_WORDS
        column = 4 * feature * self._survey_rows
        count = sorted_keys(keys, store, column, self.reservoir.size, fences, at)
        if count:
            copy_words(fences, at + _TYPICAL, keys, 0 if self.kinds[feature] else count // 2, 1)
        return count

    def _commit(self) -> None:
        if self.phase == _SURVEY and self.cutoff >= 0:
            rows = self.reservoir.offered
            self.block = calibration_block(self.job, rows)
            self.cutoff = calibration_cutoff(rows, self.block, self.most_held_out)
        if not self.ready or self._accept_round():
            super()._commit()
        else:
            self.resume()

    def _restart(self) -> None:
        self.cutoff = self.block = 0
        super()._restart()

    def _accept_round(self) -> bool:
        """Under drift: a round full of alarms is a fault, until it has lasted past all patience."""
        job, memory = self.job, self.memory
        scores, retired = memory["scores"], memory["CALI"]
        patience = job.patience // job.rows_per_round
        calm = self._alarms <= self._alarm_limit
        self._alarms = 0
        if calm:
            self._unrest = self._unrest - 1 if self._unrest > patience else 0
        elif self._unrest <= patience + job.rounds:
            self._unrest += 1
        if not calm and self._unrest <= patience + job.rounds:
            scores[0] = 0  # these say nothing of normal rows, until every member is new
        if scores[0] == job.calibration:
            memory["CALI"] = self.alarm.calibration = scores
            scores = memory["scores"] = retired
            scores[0] = 0
        if not scores[0]:
            clear_halves(scores, _TOP_SCORES + 2)
        return self.reservoir.offered > 0 and (calm or self._unrest > patience)


@micropython.viper
def _note(scores: ptr16, score: int):
    """Count a score, and keep it if it is among the highest. They follow the count, in order."""
    if score > 0xFFFF:
        score = 0xFFFF
    if scores[0] < 0xFFFF:
        scores[0] += 1
    at = scores[0] if scores[0] < _TOP_SCORES else _TOP_SCORES
    if score > scores[at]:
        while at > 1 and scores[at - 1] < score:
            scores[at] = scores[at - 1]
            at -= 1
        scores[at] = score


@micropython.viper
def _reset(fences: ptr32, features: int):
    top = uint(1) << 31
    for at in range(features * _FENCE_WORDS):
        fences[at] = top | top - 1 if at % _FENCE_WORDS == _LOWEST else uint(0)


@micropython.viper
def _stretch(fences: ptr32, keys: ptr32, features: int):
    for feature in range(features):
        key = uint(keys[feature])
        at = feature * _FENCE_WORDS
        if key == uint(0):
            fences[at] |= _MAY_BE_MISSING
            continue
        if key < uint(fences[at + _LOWEST]):
            fences[at + _LOWEST] = key
        if key > uint(fences[at + _HIGHEST]):
            fences[at + _HIGHEST] = key


@micropython.viper
def _tighten(fences: ptr32, kinds: ptr8, features: int):
    for feature in range(features):
        at = feature * _FENCE_WORDS
        if kinds[feature] and int(uint(fences[at + _HIGHEST]) >> 8) < (1 << 23) + _MANY_CODES:
            fences[at] |= _TIGHT
