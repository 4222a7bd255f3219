"""What turns an ensemble into a detector: fences around the training range, and a threshold."""

import micropython
from micropython import const

from smidgen.floats import exponent, scaled
from smidgen.words import copy_words
from smidgen_shared.buffers import new_buffer
from smidgen_shared.job import Job
from smidgen_shared.rates import adjusted_rate, fence_slack, threshold

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from array import array
    from typing import Any

# A feature's fence: flags, then its lowest, highest and typical keys.
_FENCE_WORDS = const(4)
_LOWEST = const(1)
_HIGHEST = const(2)
_TYPICAL = const(3)
_TIGHT = const(1)  # a category: any code outside those seen is out
_MAY_BE_MISSING = const(2)
_MOST_SCORE = const(0xFFFF)


class Alarm:
    def __init__(
        self, job: Job, memory: "dict[str, Any]", keys: "array[int]", ensemble: "Any"
    ) -> None:
        self.job, self.keys, self.ensemble = job, keys, ensemble
        self.fences, self.calibration = memory["FENC"], memory["CALI"]
        self.slack = fence_slack(job)
        self.refresh()

    def refresh(self) -> None:
        self.threshold = threshold(self.calibration, self.job.false_alarms)

    def set_false_alarms(self, rate: float) -> None:
        self.job.false_alarms = adjusted_rate(self.job, rate)
        self.refresh()

    @micropython.viper
    def decide(self) -> int:
        return int(int(self.score()) > int(self.threshold))

    @micropython.viper
    def score(self) -> int:
        found = int(self.ensemble.strangeness())
        if found > _MOST_SCORE:
            found = _MOST_SCORE
        fenced = int(_first_outside(self.fences, self.keys, 0, self.job.features, self.slack)) >= 0
        return found + _MOST_SCORE + 1 if fenced else found

    def explain(self, count: int) -> "list[int]":
        """Blame each feature by what it adds to a typical row, and to the rest of this one."""
        features, keys = self.job.features, self.keys
        row, typical = new_buffer(4, 2 * features), new_buffer(4, 2 * features)
        copy_words(row, 0, keys, 0, 2 * features)
        _typical_keys(self.fences, typical, features)
        blame = [0] * features
        for base, other, sign in ((row, typical, -1), (typical, row, 1)):
            copy_words(keys, 0, base, 0, 2 * features)
            before = self.ensemble.strangeness()
            for feature in range(features):
                self._take(other, feature)
                blame[feature] += sign * (self.ensemble.strangeness() - before)
                self._take(base, feature)
        for feature in range(features):
            if _first_outside(self.fences, row, feature, feature + 1, self.slack) >= 0:
                blame[feature] = 1 << 29
        ranked = sorted(range(features), key=lambda feature: (-blame[feature], feature))
        return [feature for feature in ranked[:count] if 4 * blame[feature] > blame[ranked[0]]]

    def _take(self, source: "array[int]", feature: int) -> None:
        for at in (feature, feature + self.job.features):
            copy_words(self.keys, at, source, at, 1)


@micropython.viper
def _first_outside(fences, keys, start: int, stop: int, slack: int) -> int:
    """The first of these features that is outside its fence, or -1."""
    fence = ptr32(fences)
    row = ptr32(keys)
    for feature in range(start, stop):
        at = feature * _FENCE_WORDS
        key = uint(row[feature])
        if key == uint(0):
            if fence[at] & _MAY_BE_MISSING == 0:
                return feature
        elif key < uint(fence[at + _LOWEST]) or key > uint(fence[at + _HIGHEST]):
            if fence[at] & _TIGHT or fence[at + _HIGHEST] == 0:
                return feature
            scale = max(exponent(fences, at + _LOWEST), exponent(fences, at + _HIGHEST))
            lowest = int(scaled(fences, at + _LOWEST, scale))
            highest = int(scaled(fences, at + _HIGHEST, scale))
            value = int(scaled(keys, feature, scale))
            leeway = slack * (highest - lowest + 1) >> 1
            if value < lowest - leeway or value > highest + leeway:
                return feature
    return -1


@micropython.viper
def _typical_keys(fences: ptr32, keys: ptr32, features: int):
    top = uint(1) << 31
    top |= top - 1
    for feature in range(features):
        key = uint(fences[feature * _FENCE_WORDS + _TYPICAL])
        keys[feature] = key
        keys[feature + features] = key if key else top
