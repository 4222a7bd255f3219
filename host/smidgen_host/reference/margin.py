"""Acceptance by the margin of the members' votes, for query learning."""

from collections.abc import Iterable

import numpy as np

from smidgen_host.reference.ensembles.forest import Forest
from smidgen_shared.gauss import margin_weight


class Margin:
    """Counts the members' votes on the same rows round after round, asking each member once."""

    def __init__(self, forest: Forest, rows: int) -> None:
        self.forest = forest
        self.counts = np.zeros((forest.job.classes, rows), np.int16)
        self.asked = 0

    def weights(self, batches: Iterable[tuple[int, np.ndarray]]) -> np.ndarray:
        """Log weights, given the position and keys of each batch of the rows."""
        members = len(self.forest.trees)
        classes = np.arange(len(self.counts))[:, None]
        for start, keys in batches if members > self.asked else ():
            for votes in self.forest.member_votes(keys, self.asked):
                self.counts[:, start : start + len(keys)] += classes == votes.argmax(axis=0)
        self.asked = members
        top = self.counts if len(classes) == 2 else np.partition(self.counts, -2, axis=0)[-2:]
        table = np.array([margin_weight(margin, members) for margin in range(members + 1)], "i4")
        return table[np.abs(top[1] - top[0])]
