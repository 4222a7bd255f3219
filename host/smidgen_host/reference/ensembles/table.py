"""Members that are tables of votes by feature and bin."""

from collections.abc import Iterator

import numpy as np

from smidgen_host.reference.edges import to_bins
from smidgen_host.reference.learners.tree import FULL_VOTE
from smidgen_shared.job import Job


class Table:
    def __init__(self, job: Job, sections: dict[str, np.ndarray]) -> None:
        self.job, self.sections = job, sections
        shape = (job.layers(), job.features * job.bins + 1, job.classes)
        self.layers = sections.setdefault("TABL", np.zeros(shape, np.uint16)).reshape(shape)

    def add(self, member: np.ndarray) -> None:
        job = self.job
        if job.vote == "sign":
            self.layers[job.trained % job.rounds] = member
            return
        merged = self.layers[0].astype(np.int64)
        if job.trained >= job.rounds:
            merged -= -(-merged // job.rounds)  # no member can be told apart, so all fade alike
        self.layers[0] = np.minimum(merged + member // job.rounds, 0xFFFF)

    def member_votes(self, keys: np.ndarray) -> Iterator[np.ndarray]:
        """Each stored table's votes, as class x row."""
        job = self.job
        bins = to_bins(job, self.sections["EDGE"].reshape(job.features, job.bins), keys)
        for layer in self.layers[: job.members()]:
            votes = table_votes(layer, bins, job.bins)
            if job.vote == "sign":
                votes = (np.arange(job.classes)[:, None] == votes.argmax(axis=0)) * FULL_VOTE
            yield votes

    def votes(self, keys: np.ndarray) -> np.ndarray:
        return sum(self.member_votes(keys), np.zeros((self.job.classes, len(keys)), np.int32))


def table_votes(cells: np.ndarray, bins: np.ndarray, bin_count: int) -> np.ndarray:
    by_class = cells.T.astype(np.int32)
    votes = np.repeat(by_class[:, -1:], len(bins), axis=1)
    for feature in range(bins.shape[1]):
        start = feature * bin_count
        votes += by_class[:, start : start + bin_count].take(bins[:, feature], axis=1)
    return votes
