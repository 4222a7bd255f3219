"""Q-bad (figure 5 of the sampling paper): tell real rows from synthetic ones, by query learning.

In a round, real row i is number 2i and class 0; its synthetic twin is 2i + 1 and class 1.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from smidgen_host.reference.edges import Survey, from_bins
from smidgen_host.reference.fixed import NEVER, draw
from smidgen_host.reference.margin import Margin
from smidgen_host.reference.methods.detector import Detector
from smidgen_host.reference.reservoir import Kept, weigh
from smidgen_host.reference.rows import TOP, batches, to_keys
from smidgen_host.reference.training import SYNTHETIC, Trainer

_BELOW_RANGE = 1


class QBad(Detector):
    most_held_out = Detector.most_held_out // 3
    _counted: tuple[range, Margin, Margin] | None = None

    def settle(self, found: Survey, sample: np.ndarray) -> None:
        Trainer.settle(self, found, sample)
        super().settle(found, sample)
        rows, shares = len(sample) + 2, np.empty(self.edges.shape, np.uint8)
        for feature, edges in enumerate(self.edges):
            keys = found.sorted_keys(sample, feature)
            shares[feature] = (
                255 * (rows - len(keys) + np.searchsorted(keys, edges, "right")) // rows
            )
        self.model.sections["MARG"] = shares.ravel()

    def weights(self, span: range) -> np.ndarray:
        if self._counted is None or self._counted[0] != span:
            forest: Any = self.model.ensemble
            self._counted = span, Margin(forest, len(span)), Margin(forest, len(span))
        real = self._counted[1].weights(
            (start - span.start, to_keys(values))
            for start, values in batches(self.rows.features, span)
        )
        synthetic = self._counted[2].weights(self._synthetic_batches(len(span)))
        return np.column_stack([np.where(self.held_out(len(span)), NEVER, real), synthetic]).ravel()

    def gather(self, span: range, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        bins, _, costs = super().gather(span, numbers // 2)
        labels = numbers % 2
        bins[labels == 1] = self._synthesise(numbers[labels == 1] // 2)
        return bins, labels, costs

    def weigh(self, kept: Kept, z: int) -> np.ndarray:
        return weigh(np.zeros_like(kept.weights), 0)

    def _synthetic_batches(self, rows: int) -> Iterator[tuple[int, np.ndarray]]:
        size = max(1, (1 << 18) // self.job.features)
        for start in range(0, rows, size):
            bins = self._synthesise(np.arange(start, min(start + size, rows)))
            yield start, from_bins(self.edges, bins)

    def _synthesise(self, numbers: np.ndarray) -> np.ndarray:
        """Each feature's bin from its marginal or, for a random share of them, from all alike."""
        job, shares = self.job, self.model.sections["MARG"].reshape(self.edges.shape)
        seeds = draw(self.key(SYNTHETIC, 0), numbers)
        replaced = (256 >> (seeds & 7)) * (job.background == "widened")
        bins = np.empty((len(numbers), job.features), np.uint8, order="F")
        for feature, edges in enumerate(self.edges):
            chance = draw(seeds, np.full(len(seeds), feature, np.uint32))
            by_share = np.searchsorted(shares[feature, :-1], np.arange(255), "right")
            used = int((edges[:-1] != TOP).sum()) + 1
            even = (chance >> 8) % used
            if 4 * (used - 1) >= 3 * job.bins and feature not in job.categorical:  # a smooth number
                beyond = np.where(chance >> 28 & 1, used - 1, _BELOW_RANGE)
                even = np.where(chance >> 29, beyond, even)
            found = np.where(chance & 255 < replaced, even, by_share[(chance >> 8) % 255])
            if feature in job.categorical:
                found[edges[found] == TOP] = job.bins - 1
            bins[:, feature] = found
        return bins
