"""The vote of trees with linear leaves. It has its own walk, to leave the plain one fast."""

import micropython
from micropython import const

from smidgen.ranks import bin_of, rank, top_bin
from smidgen_shared.buffers import new_buffer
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
    """The current row's keys, and the ranks of those that leaves have asked for."""

    def __init__(self, job: Job, edges: "array[int]", keys: "array[int]") -> None:
        self.job, self.edges, self.keys = job, edges, keys
        self.known = new_buffer(4, 2 * job.features)  # each feature's last key, then its rank

    def forget(self) -> None:
        """For when the edges change. A missing value has the same rank among any."""
        for feature in range(self.job.features):
            self.known[2 * feature], self.known[2 * feature + 1] = 0, rank(0, 0)

    @micropython.viper
    def look_up(self, feature: int):
        edges, bins = self.edges, self.job.bins
        known = ptr32(self.known)
        first = feature * int(bins)
        found = bin_of(edges, first, bins, self.keys, feature)
        known[2 * feature + 1] = int(rank(found, top_bin(edges, first, bins)))
        known[2 * feature] = ptr32(self.keys)[feature]


@micropython.viper
def tally_linear(
    code: ptr32, row, votes: ptr32, classes: int, tree: int, used: int, reach: int
) -> int:
    """As `tally_trees`, but it never stops early."""
    keys = ptr32(row.keys)
    known = ptr32(row.known)
    features = int(row.job.features)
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
                falls = int(code[at] >= 3 * features)
                feature = code[at] - (2 + falls) * features
                if known[2 * feature] != keys[feature]:
                    row.look_up(feature)
                weight = weight * (known[2 * feature + 1] ^ _TOP_RANK * falls) >> _RANK_BITS
                at += 1
            votes[word & _CLASS_MASK] += weight << _CLASS_BITS
            if votes[word & _CLASS_MASK] > top:
                top = votes[word & _CLASS_MASK]
        tree += code[tree]
    return _CLASS_MASK - (top & _CLASS_MASK)
