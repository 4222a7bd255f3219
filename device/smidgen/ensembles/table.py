"""Members that are tables of votes by feature and bin."""

import micropython
from micropython import const

from smidgen.bins import kinds_of, to_bins
from smidgen.words import clear_halves
from smidgen_shared.job import Job

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from array import array
    from typing import Any

_FULL_VOTE = const(4095)


class Table:
    used = 0

    def __init__(
        self, job: Job, memory: "dict[str, Any]", keys: "array[int]", votes: "array[int]"
    ) -> None:
        self.job, self.keys, self.votes = job, keys, votes
        self.layers, self.edges = memory["TABL"], memory["EDGE"]
        self.kinds, self.row = kinds_of(job), bytearray(job.features)
        self.size = (job.features * job.bins + 1) * job.classes

    def clear(self) -> None:
        clear_halves(self.layers, len(self.layers))

    def restore(self, words: int) -> None:
        pass  # the tables are all there is

    def add(self, learner: "Any") -> None:
        job, member = self.job, learner.memory["member"]
        if job.vote == "sign":
            _merge(self.layers, job.trained % job.rounds * self.size, member, self.size, 1, True)
        else:
            _merge(self.layers, 0, member, self.size, job.rounds, job.trained >= job.rounds)

    @micropython.viper
    def decide(self):
        job = self.job
        to_bins(self.edges, self.keys, self.kinds, job.bins, self.row, 0, 1)
        return self._count_signs() if job.vote == "sign" else self._read(0)

    def _count_signs(self) -> int:
        job, votes = self.job, self.votes
        for label in range(job.classes):
            votes[job.classes + label] = 0
        for member in range(job.members()):
            votes[job.classes + self._read(member * self.size)] += _FULL_VOTE
        best = 0
        for label in range(job.classes):
            votes[label] = votes[job.classes + label]
            if votes[label] > votes[best]:
                best = label
        return best

    tally = decide

    @micropython.viper
    def _read(self, first):
        job = self.job
        return table_votes(
            self.layers, first, self.row, 0, 1, self.votes, job.features, job.bins, job.classes
        )


@micropython.viper
def table_votes(
    cells: ptr16,
    first: int,
    row: ptr8,
    at: int,
    stride: int,
    votes: ptr32,
    features: int,
    bins: int,
    classes: int,
) -> int:
    """Sum one table's cells for a row of bins into `votes`, below 2**27. Return the leader."""
    prior = first + features * bins * classes
    for label in range(classes):
        votes[label] = cells[prior + label]
    packed = int(bins <= 16)
    for feature in range(features):
        found = row[at + (feature >> packed) * stride] >> 4 * (feature & packed) & bins - 1
        cell = first + found * classes
        for label in range(classes):
            votes[label] += cells[cell + label]
        first += bins * classes
    best = 0
    for label in range(classes):
        if votes[label] > votes[best]:
            best = label
    return best


@micropython.viper
def _merge(layers: ptr16, first: int, member: ptr16, size: int, shares: int, fade: bool):
    """Add a member's share. No member can be told apart later, so to make room all fade alike."""
    for cell in range(size):
        vote = layers[first + cell]
        if fade:
            vote -= (vote + shares - 1) // shares
        vote += member[cell] // shares
        layers[first + cell] = vote if vote < 0xFFFF else 0xFFFF
