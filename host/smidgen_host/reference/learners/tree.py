"""A classification tree, grown best split first. A stump is one with two leaves."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smidgen_host.reference.fixed import draw
from smidgen_host.reference.sample import Sample
from smidgen_shared.job import Job
from smidgen_shared.trees import EQUALS, HIGH_SHIFT, MORE, SPLIT, TREE_HEAD

FULL_VOTE = 4095


class Cut(NamedTuple):
    gain: int
    feature: int = 0
    bin: int = 0
    missing_right: bool = False


NO_CUT = Cut(0)


@dataclass
class Node:
    sample: Sample
    depth: int
    cut: Cut = NO_CUT
    children: tuple["Node", ...] = ()


class Tree:
    def __init__(self, job: Job, edges: np.ndarray) -> None:
        self.job, self.edges = job, edges
        self.is_category = np.isin(np.arange(job.features), job.categorical)
        self.unit = 1
        self.width = job.classes  # of a node's sums

    def fit(self, sample: Sample, key: int) -> np.ndarray:
        self.unit = sample.unit
        nodes = [Node(sample, 0)]
        searched = 0
        while len(nodes) < 2 * self.job.leaves - 1:
            for number in range(searched, len(nodes)):
                if nodes[number].depth < self.job.depth and self.is_mixed(nodes[number].sample):
                    tried = self._tried(key, number)
                    nodes[number].cut = self._search(nodes[number].sample, tried)
            searched = len(nodes)
            best = max((node for node in nodes if not node.children), key=lambda n: n.cut.gain)
            if not best.cut.gain:
                break
            left = self._goes_left(best.cut, best.sample.bins[:, best.cut.feature])
            best.children = tuple(Node(best.sample[side], best.depth + 1) for side in (left, ~left))
            nodes += best.children
        words, reach = self._emit(nodes[0])
        return np.array([TREE_HEAD + len(words), reach, *words], np.uint32)

    def _tried(self, key: int, node: int) -> np.ndarray:
        """The features to try: each has the same chance, and exactly `tries` are taken."""
        features, wanted = self.job.features, self.job.tries
        if wanted >= features:
            return np.arange(features)
        tried = []
        for feature, chance in enumerate(draw(key, node * 1024 + np.arange(features)).tolist()):
            if chance % (features - feature) < wanted - len(tried):
                tried.append(feature)
        return np.array(tried)

    def _search(self, sample: Sample, tried: np.ndarray) -> Cut:
        """The first cut with the most gain."""
        totals = sample.totals(self.width)
        cells = sample.narrowed(tried).histogram(self.job.bins, self.width)
        is_category = self.is_category[tried]
        below = cells.cumsum(axis=1)
        left = np.stack([below, below - cells[:, :1]], axis=1)  # missing left, then right
        left[is_category] = cells[is_category, None]
        filled = np.asarray(cells.any(axis=2))
        gains = self.gains(left, totals) * filled[:, None]
        gains[is_category, :, -1] = 0  # the last bin is no one category
        place = at, side, last = np.unravel_index(gains.argmax(), gains.shape)
        if gains[place] <= 0:
            return NO_CUT
        missing_right = bool(side)
        if not is_category[at]:
            if not filled[at, 0]:
                missing_right = bool(totals.sum() > 2 * left[place].sum())
            later = np.flatnonzero(filled[at, last + 1 :])
            if last and len(later):
                last += later[0] // 2  # the middle of the empty bins
        return Cut(int(gains[place]), int(tried[at]), int(last), missing_right)

    def is_mixed(self, sample: Sample) -> bool:
        return bool(np.count_nonzero(sample.totals(self.width)) > 1)

    def gains(self, left: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """How much purer, by Gini, the sides of each cut are. The last axis is the class."""
        total, right = int(totals.sum()), totals - left
        left_weight = np.einsum("...k->...", left)
        right_weight = total - left_weight
        purity = np.einsum("...k,...k", left, left) // np.maximum(left_weight, 1)
        purity += np.einsum("...k,...k", right, right) // np.maximum(right_weight, 1)
        enough = np.minimum(left_weight, right_weight) >= self.job.leaf_rows * self.unit
        return (purity - int(totals @ totals) // total) * enough

    def merits(self, sample: Sample) -> tuple[np.ndarray, int]:
        """What speaks for each class in a leaf, and the lead that would earn a full vote."""
        totals = sample.totals(self.width)
        return totals, int(totals.sum()) + self.unit

    def _goes_left(self, cut: Cut, bins: np.ndarray) -> np.ndarray:
        if self.is_category[cut.feature]:
            return bins == cut.bin
        return np.where(bins == 0, not cut.missing_right, bins <= cut.bin)

    def _emit(self, node: Node) -> tuple[list[int], int]:
        """A subtree's words, and its reach."""
        if not node.children:
            return self.leaf(node.sample)
        (left, left_reach), (right, right_reach) = map(self._emit, node.children)
        cut = node.cut
        word = SPLIT | (2 + len(left)) << HIGH_SHIFT | EQUALS * int(self.is_category[cut.feature])
        word |= cut.feature + self.job.features * cut.missing_right
        threshold = int(self.edges[cut.feature, cut.bin])
        return [word, threshold, *left, *right], max(left_reach, right_reach)

    def leaf(self, sample: Sample) -> tuple[list[int], int]:
        """Votes for the leading classes, by their share above the next one's."""
        totals, whole = self.merits(sample)
        count = self.job.leaf_votes()
        ranked = np.argsort(-totals, kind="stable")
        leads = totals[ranked[:count]] - totals[ranked[count]]
        if self.job.vote == "sign":
            weights = np.sign(leads) * FULL_VOTE
        else:
            weights = leads * FULL_VOTE // whole
        words = weights << HIGH_SHIFT | ranked[:count] | MORE * (np.arange(count) < count - 1)
        return words.tolist(), int(weights[0])
