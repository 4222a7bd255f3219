"""Trees stored as words, and their vote."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from smidgen_host.reference.ranks import TOP_RANK, ranks
from smidgen_host.reference.rows import MISSING, TOP
from smidgen_shared.job import Job
from smidgen_shared.trees import (
    CLASS_MASK,
    EQUALS,
    HIGH_SHIFT,
    LINEAR,
    MORE,
    RANK_BITS,
    SLOT_MASK,
    SPLIT,
    TREE_HEAD,
)

_SMALL_TREE = 64  # leaves up to which testing every split beats walking


class Columns:
    """A batch of keys by slot: each feature with missing as lowest, then with it as highest."""

    def __init__(self, keys: np.ndarray) -> None:
        self.low = np.ascontiguousarray(keys.T)
        self.rows = len(keys)
        self.high = self.low
        if keys.size and self.low.min() == MISSING:
            self.high = np.where(self.low == MISSING, np.uint32(TOP), self.low)

    def __getitem__(self, slot: int) -> np.ndarray:
        bank, feature = divmod(slot, len(self.low))
        return (self.high if bank else self.low)[feature]


class StoredTree:
    """One tree's words, unpacked. Leaves are numbered from left to right."""

    def __init__(self, words: np.ndarray, classes: int) -> None:
        self.words = words
        self.code: list[int] = words.tolist()
        self.leaf_at: dict[int, int] = {}
        self.splits: list[int] = []
        self.terms: dict[int, list[tuple[int, int, int]]] = {}  # by leaf: class, weight and slot
        votes: list[list[int]] = []
        at = TREE_HEAD
        while at < len(self.code):
            if self.code[at] & SPLIT:
                self.splits.append(at)
                at += 2
                continue
            self.leaf_at[at] = len(votes)
            votes.append([0] * classes)
            word = MORE
            while word & MORE:
                word = self.code[at]
                label, weight = word & CLASS_MASK, word >> HIGH_SHIFT
                if word & LINEAR:
                    at += 1
                    self.terms.setdefault(len(votes) - 1, []).append((label, weight, self.code[at]))
                else:
                    votes[-1][label] += weight
                at += 1
        self.votes = np.array(votes, np.int32).T.copy()  # class x leaf

    def goes_right(self, at: int, keys: np.ndarray) -> np.ndarray:
        threshold = np.uint32(self.code[at + 1])
        return keys != threshold if self.code[at] & EQUALS else keys > threshold

    def leaves(self, columns: Columns) -> np.ndarray:
        if not self.splits:
            return np.zeros(columns.rows, np.uint8)
        if len(self.leaf_at) > _SMALL_TREE:
            return self._walk(columns)
        found: dict[int, np.ndarray | np.uint8] = {a: np.uint8(n) for a, n in self.leaf_at.items()}
        for at in reversed(self.splits):
            word = self.code[at]
            right = self.goes_right(at, columns[word & SLOT_MASK]).view(np.uint8)
            right *= found.pop(at + (word >> HIGH_SHIFT))
            # Leaves on the right have the higher numbers, so a maximum picks the side.
            found[at] = np.maximum(right, found.pop(at + 2), out=right)
        return np.asarray(found[TREE_HEAD])

    def _walk(self, columns: Columns) -> np.ndarray:
        leaves = np.empty(columns.rows, np.int32)
        pending = [(TREE_HEAD, np.arange(columns.rows))]
        while pending:
            at, rows = pending.pop()
            word = self.code[at]
            if not word & SPLIT:
                leaves[rows] = self.leaf_at[at]
            elif len(rows):
                right = self.goes_right(at, columns[word & SLOT_MASK][rows])
                pending += [(at + 2, rows[~right]), (at + (word >> HIGH_SHIFT), rows[right])]
        return leaves


def split_trees(code: np.ndarray) -> Iterator[np.ndarray]:
    at = 0
    while at < len(code):
        yield code[at : (at := at + int(code[at]))]


class Forest:
    def __init__(self, job: Job, sections: dict[str, np.ndarray]) -> None:
        self.job, self.sections = job, sections
        code = sections.setdefault("TREE", np.empty(0, np.uint32))
        self.trees = [StoredTree(words, job.classes) for words in split_trees(code)]

    def add(self, member: np.ndarray) -> None:
        self.trees = [*self.trees, StoredTree(member, self.job.classes)][-self.job.rounds :]
        self.sections["TREE"] = np.concatenate([tree.words for tree in self.trees])

    def member_votes(self, keys: np.ndarray, first: int = 0) -> Iterator[np.ndarray]:
        """Each member's votes, as class x row."""
        columns = Columns(keys)
        rank_in = self._ranker(columns) if self.job.learner == "linear-tree" else None
        for tree in self.trees[first:]:
            leaves = tree.leaves(columns)
            votes = tree.votes.take(leaves, axis=1)
            for leaf, terms in tree.terms.items():
                assert rank_in
                rows = np.flatnonzero(leaves == leaf)
                for label, weight, slot in terms:
                    votes[label, rows] += weight * rank_in(slot)[rows].astype("i4") >> RANK_BITS
            yield votes

    def _ranker(self, columns: Columns) -> Callable[[int], np.ndarray]:
        """Gives every row's rank in a slot, working out only those that are asked for."""
        edges = self.sections["EDGE"].reshape(self.job.features, self.job.bins)
        by_bin = ranks(edges).astype(np.uint8)

        @cache
        def rank_in(slot: int) -> np.ndarray:
            bank, feature = divmod(slot, len(edges))
            rising = by_bin[feature, np.searchsorted(edges[feature, :-1], columns[feature])]
            return rising if bank == 2 else TOP_RANK - rising

        return rank_in

    def votes(self, keys: np.ndarray) -> np.ndarray:
        return sum(self.member_votes(keys), np.zeros((self.job.classes, len(keys)), np.int32))

    def strangeness(self, keys: np.ndarray) -> np.ndarray:
        """For a detector: class 1's mean lead, scaled to 16 bits."""
        votes = self.votes(keys)
        return np.maximum(0, 8 * (votes[1] - votes[0]) // self.job.members() + 32768)
