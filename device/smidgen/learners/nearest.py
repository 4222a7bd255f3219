"""The learner whose member is the sample itself."""

from micropython import const

from smidgen.learners.learner import Learner

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator


class KeepRows(Learner):
    def steps(self) -> "Iterator[int]":
        while True:
            self.count = self.reservoir.size
            self.reservoir.drop_to(0)  # sorts the rows, so that their order of arrival is lost
            yield 0
