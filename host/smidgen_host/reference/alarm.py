"""What turns an ensemble into a detector: fences around the training range, and a threshold."""

from typing import Any

import numpy as np

from smidgen_host.reference.floats import exponent, scaled
from smidgen_host.reference.rows import MISSING
from smidgen_shared.job import Job
from smidgen_shared.rates import MOST_SCORE, fence_slack, threshold

# A feature's fence: flags, then its lowest, highest and typical keys.
FLAGS, LOWEST, HIGHEST, TYPICAL = range(4)
TIGHT, MAY_BE_MISSING = 1, 2


class Alarm:
    def __init__(self, job: Job, sections: dict[str, np.ndarray], ensemble: Any) -> None:
        self.job, self.sections, self.ensemble = job, sections, ensemble

    @property
    def fences(self) -> np.ndarray:
        return self.sections["FENC"].reshape(-1, 4).T

    @property
    def threshold(self) -> int:
        return threshold(self.sections["CALI"], self.job.false_alarms)

    def score(self, keys: np.ndarray) -> np.ndarray:
        found = self.ensemble.strangeness(keys)
        return np.minimum(found, MOST_SCORE) + (MOST_SCORE + 1) * self.outside(keys).any(1)

    def outside(self, keys: np.ndarray) -> np.ndarray:
        """Which values are outside their fences."""
        flags, lowest, highest, _ = self.fences
        outside = (keys < lowest) | (keys > highest)
        rows, at = np.nonzero(outside)
        strays = keys[rows, at]
        scale = np.maximum(exponent(lowest), exponent(highest))[at]
        low, high, value = (scaled(part, scale) for part in (lowest[at], highest[at], strays))
        leeway = fence_slack(self.job) * (high - low + 1) >> 1
        far = (value < low - leeway) | (value > high + leeway)
        far |= (flags[at] & TIGHT != 0) | (highest[at] == MISSING)
        outside[rows, at] = np.where(strays == MISSING, flags[at] & MAY_BE_MISSING == 0, far)
        return outside

    def explain(self, keys: np.ndarray, count: int) -> list[list[int]]:
        """Blame each feature by what it adds to a typical row, and to the rest of its own."""
        strangeness = self.ensemble.strangeness
        typical = np.broadcast_to(self.fences[TYPICAL], keys.shape)
        blame = np.zeros(keys.shape, np.int64)
        for base, other, sign in ((keys, typical, -1), (typical, keys, 1)):
            before = strangeness(base)
            for feature in range(keys.shape[1]):
                mixed = base.copy()
                mixed[:, feature] = other[:, feature]
                blame[:, feature] += sign * (strangeness(mixed) - before)
        blame[self.outside(keys)] = 1 << 29
        ranked = np.argsort(-blame, axis=1, kind="stable")[:, :count].tolist()
        return [
            [feature for feature in order if 4 * row[feature] > row[order[0]]]
            for order, row in zip(ranked, blame, strict=True)
        ]
