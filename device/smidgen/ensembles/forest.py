"""Trees stored as words, and their vote."""

import micropython
from micropython import const

from smidgen.words import copy_words
from smidgen_shared.job import Job

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from array import array
    from typing import Any

_TREE_HEAD = const(2)
_SLOT_MASK = const(0xFFF)
_SPLIT = const(0x1000)
_EQUALS = const(0x2000)
_CLASS_MASK = const(0x3F)
_MORE = const(0x40)
_HIGH_SHIFT = const(14)
_MOST_REACH = const(1 << 23)
_CLASS_BITS = const(6)


class Forest:
    def __init__(
        self, job: Job, memory: "dict[str, Any]", keys: "array[int]", votes: "array[int]"
    ) -> None:
        self.job, self.code = job, memory["TREE"]
        row: Any = keys
        walk: Any = tally_trees
        if job.learner == "linear-tree":
            from smidgen.ensembles.linear import RankedKeys, tally_linear

            row, walk = RankedKeys(job, memory["EDGE"], keys), tally_linear
        self.walker = walk, self.code, row, votes, job.classes  # and its first arguments
        self.clear()

    def clear(self) -> None:
        self.used = self.reach = 0
        if self.job.learner == "linear-tree":
            self.walker[2].forget()

    def restore(self, words: int) -> None:
        """Take in the trees that were read into the first `words` of the code."""
        while self.used < words:
            self.reach += self.code[self.used + 1]
            self.used += self.code[self.used]

    def add(self, learner: "Any") -> None:
        code = self.code
        if self.job.trained >= self.job.rounds:
            oldest = code[0]
            self.used -= oldest
            self.reach -= code[1]
            copy_words(code, 0, code, oldest, self.used)
        learner.emit(code, self.used)
        self.restore(self.used + 1)

    @micropython.viper
    def decide(self):
        walk, code, keys, votes, classes = self.walker
        return walk(code, keys, votes, classes, 0, self.used, self.reach)

    @micropython.viper
    def tally(self):
        """Put every class's whole vote in `votes`."""
        walk, code, keys, votes, classes = self.walker
        walk(code, keys, votes, classes, 0, self.used, 2 * _MOST_REACH - 1)
        whole = ptr32(votes)
        for label in range(int(classes)):
            whole[label] >>= _CLASS_BITS

    @micropython.viper
    def strangeness(self) -> int:
        """For a detector: class 1's mean lead, scaled to 16 bits."""
        self.tally()
        votes = ptr32(self.walker[3])
        found = 8 * (votes[1] - votes[0]) // int(self.job.members()) + 32768
        return found if found > 0 else 0


@micropython.viper
def tally_trees(
    code: ptr32, keys: ptr32, votes: ptr32, classes: int, tree: int, used: int, reach: int
) -> int:
    """Walk trees until the rest, which can add `reach`, cannot change the leader. Return it.

    A vote's low bits break ties for the lower class. Votes stay below 2**29 with them.
    """
    for label in range(classes):
        votes[label] = _CLASS_MASK - label
    if tree >= used:
        return 0
    patience = reach + 2 >> 1  # no lead is safe until half of what is left to close is spent
    while True:
        at = tree + _TREE_HEAD
        word = code[at]
        while word & _SPLIT:
            key = uint(keys[word & _SLOT_MASK])
            if key != uint(code[at + 1]) if word & _EQUALS else key > uint(code[at + 1]):
                at += word >> _HIGH_SHIFT
            else:
                at += 2
            word = code[at]
        votes[word & _CLASS_MASK] += word >> _HIGH_SHIFT << _CLASS_BITS
        while word & _MORE:
            at += 1
            word = code[at]
            votes[word & _CLASS_MASK] += word >> _HIGH_SHIFT << _CLASS_BITS
        reach -= code[tree + 1]
        tree += code[tree]
        if reach < patience or tree >= used:
            top = second = at = 0
            while at < classes:
                gap = top - votes[at]
                gap &= gap >> 31
                top -= gap
                gap = second - (votes[at] + gap)
                second -= gap & gap >> 31
                at += 1
            if tree >= used or top - second > reach << _CLASS_BITS:
                return _CLASS_MASK - (top & _CLASS_MASK)
            patience = reach + (top - second >> _CLASS_BITS) + 2 >> 1
