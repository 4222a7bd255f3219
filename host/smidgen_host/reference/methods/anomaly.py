"""The default detector: distance to the nearest rows of several small samples."""

from typing import Any

import numpy as np

from smidgen_host.reference.edges import Survey
from smidgen_host.reference.ensembles.nearest import MIDDLE, WHOLE_BIAS
from smidgen_host.reference.floats import exponent, scaled
from smidgen_host.reference.methods.detector import Detector
from smidgen_host.reference.reservoir import select, thin
from smidgen_host.reference.rows import to_keys
from smidgen_host.reference.training import SAMPLING, Pass


class Anomaly(Detector):
    def settle(self, found: Survey, sample: np.ndarray) -> None:
        super().settle(found, sample)
        scales = np.empty((self.job.features, 3), np.uint32)
        for feature in range(self.job.features):
            keys = found.sorted_keys(sample, feature)
            scales[feature] = _scale(keys)
            # Where values are often missing, one more is no news; elsewhere it is far from all.
            if 16 * (len(sample) + 2 - len(keys)) > len(sample):
                scales[feature, 0] |= MIDDLE << 8
        self.model.sections["SCAL"] = scales.ravel()

    def round(self, span: range, weights: np.ndarray) -> Pass:
        nearest: Any = self.model.ensemble
        held = select(self.key(SAMPLING), weights, self.job.sample + 1)
        kept, _ = thin(held, self.job.sample)
        nearest.add(nearest.standardise(to_keys(self.rows.features[span.start + kept.numbers])))
        self.job.trained += 1
        return self.raw_pass(span.start + np.sort(held.numbers), held.offered)


def _scale(keys: np.ndarray) -> tuple[int, int, int]:
    """The exponent, median and mean deviation of sorted keys, with the wildest few pulled in."""
    if not len(keys):
        return 1, WHOLE_BIAS, 1
    wild = len(keys) // 64 + 1 if len(keys) > 8 else 0
    if keys[wild] != keys[-1 - wild]:
        keys = np.clip(keys, keys[wild], keys[-1 - wild])
    scale = int(exponent(keys[[0, -1]]).max())
    values = scaled(keys, scale)
    median = int(values[len(keys) // 2])
    return scale, median + WHOLE_BIAS, max(1, int(np.abs(values - median).sum()) // len(keys))
