"""The vote of trees with linear leaves. It has its own walk, to leave the plain one fast."""

import micropython
from micropython import const

from smidgen.ranks import bin_of, rank, top_bin
from smidgen_shared.job import Job

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from array import array

_TREE_HEAD = const(2)
_SLOT_MASK = const(0xFFF)
_SPLIT = const(0x1000)
_EQUALS = const(0x2000)
_CLASS_MASK = const(0x3F)
_MORE = const(0x40)
_LINEAR = const(0x80)
_HIGH_SHIFT = const(14)
_CLASS_BITS = const(6)
_RANK_BITS = const(7)
_TOP_RANK = const(127)


class RankedKeys:
    """The current row's keys, and its ranks when a leaf asks for one."""

    def __init__(self, job: Job, edges: "array[int]", keys: "array[int]") -> None:
        self.job, self.edges, self.keys = job, edges, keys

    @micropython.viper
    def rank_in(self, slot: int) -> int:
        job, edges = self.job, self.edges
        features = int(job.features)
        bins = int(job.bins)
        feature = slot % features
        first = feature * bins
        found = bin_of(edges, first, bins, self.keys, feature)
        rising = int(rank(found, top_bin(edges, first, bins)))
        return rising if slot < 3 * features else _TOP_RANK - rising


@micropython.viper
def tally_linear(
    code: ptr32, row, votes: ptr32, classes: int, tree: int, used: int, reach: int
) -> int:
    """As `tally_trees`, but it never stops early."""
    keys = ptr32(row.keys)
    for label in range(classes):
        votes[label] = _CLASS_MASK - label
    top = _CLASS_MASK
    while tree < used:
        at = tree + _TREE_HEAD
        word = code[at]
        while word & _SPLIT:
            key = uint(keys[word & _SLOT_MASK])
            if key != uint(code[at + 1]) if word & _EQUALS else key > uint(code[at + 1]):
                at += word >> _HIGH_SHIFT
            else:
                at += 2
            word = code[at]
        word = _MORE
        while word & _MORE:
            word = code[at]
            at += 1
            weight = word >> _HIGH_SHIFT
            if word & _LINEAR:
                weight = weight * int(row.rank_in(code[at])) >> _RANK_BITS
                at += 1
            votes[word & _CLASS_MASK] += weight << _CLASS_BITS
            if votes[word & _CLASS_MASK] > top:
                top = votes[word & _CLASS_MASK]
        tree += code[tree]
    return _CLASS_MASK - (top & _CLASS_MASK)
