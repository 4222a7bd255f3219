"""The default detector: distance to the nearest rows of several small samples."""

import micropython
from micropython import const

from smidgen.edges import store_keys
from smidgen.ensembles.nearest import standardise
from smidgen.floats import exponent, scaled
from smidgen.methods.detector import Detector

_SURVEY = const(0)
_SCALE_WORDS = const(3)
_WHOLE_BIAS = const(1 << 29)
_MIDDLE = const(128)


class Anomaly(Detector):
    @micropython.viper
    def store(self, slot: int):
        nearest = self.ensemble
        features = int(self.job.features)
        if int(self.phase) == _SURVEY:  # the survey borrows the members' memory
            store_keys(nearest.keys, features, nearest.rows, slot, self._survey_rows)
        else:
            standardise(
                nearest.scales, nearest.keys, self.kinds, self.learner.sample, slot * features
            )

    def _cut(self, feature: int) -> None:
        count = self.sorted_feature(feature, self.ensemble.rows)
        reservoir = self.reservoir
        _scale(self.ensemble.scales, feature * _SCALE_WORDS, reservoir.priorities, count)
        # Where values are often missing, one more is no news; elsewhere it is far from all.
        if 16 * (reservoir.size + 2 - count) > reservoir.size:
            self.ensemble.scales[feature * _SCALE_WORDS] |= _MIDDLE << 8


@micropython.viper
def _scale(scales: ptr32, at: int, keys, count: int):
    """The median and mean deviation of sorted keys, with the wildest few pulled in."""
    scales[at] = 1
    scales[at + 1] = _WHOLE_BIAS
    scales[at + 2] = 1
    if count == 0:
        return
    first = count // 64 + 1 if count > 8 else 0
    last = count - 1 - first
    if ptr32(keys)[first] == ptr32(keys)[last]:
        first = 0
        last = count - 1
    scale = int(max(exponent(keys, first), exponent(keys, last)))
    median = int(scaled(keys, count // 2, scale))
    whole = 0
    rest = 0
    for number in range(count):
        pulled_in = first if number < first else last if number > last else number
        size = int(scaled(keys, pulled_in, scale)) - median
        if size < 0:
            size = 0 - size
        whole += size // count  # the sum itself might not fit
        rest += size % count
    whole += rest // count
    scales[at] = scale
    scales[at + 1] = median + _WHOLE_BIAS
    if whole:
        scales[at + 2] = whole
