"""How trees are laid out as 32-bit words, and the check that makes them safe to walk.

docs/model-format.md has the picture. Viper can only inline constants of its own module, so
device kernels restate the ones they need, and a test holds them equal to these.
"""

from array import array

TREE_HEAD = 2  # a tree's length in words, then its reach: the most it can add to one class
SLOT_MASK = 0xFFF  # of a split: which key it tests
SPLIT = 0x1000
EQUALS = 0x2000  # of a split: go left on an equal key, instead of on one that is not greater
CLASS_MASK = 0x3F  # of a vote
MORE = 0x40  # of a vote: another follows in this leaf
LINEAR = 0x80  # of a vote: scale it by the rank in the slot that the next word names
HIGH_SHIFT = 14  # above this: a split's jump to its right child, or a vote's weight
# Slot 2 * features + f is feature f's rank, and 3 * features + f is that counted from the top.
# Such a vote adds weight * rank >> RANK_BITS. `ranks.py` on either side says what a rank is.
RANK_BITS = 7  # ranks stay below 2 ** RANK_BITS
MOST_REACH = 1 << 23  # of all trees together


def check_trees(code: "array[int]", used: int, features: int, classes: int, linear: bool) -> bool:
    """Whether every path through `code[:used]` stays inside its tree and names real keys."""
    at = total = 0
    while at < used:
        end = at + code[at]
        if not at + TREE_HEAD < end <= used:
            return False
        reach = code[at + 1]
        total += reach
        at += TREE_HEAD
        ends = [end]  # where each subtree that is still open must stop
        while ends:
            if at >= ends[-1] or code[at] >> 30:
                return False
            word = code[at]
            if word & SPLIT:
                right = at + (word >> HIGH_SHIFT)
                if word & SLOT_MASK >= 2 * features or right >= ends[-1]:
                    return False
                ends.append(right)
                at += 2
            else:
                stop = ends.pop()
                if not _check_leaf(code, at, stop, reach, features if linear else 0, classes):
                    return False
                at = stop
    return total < MOST_REACH


def _check_leaf(
    code: "array[int]", at: int, stop: int, reach: int, ranked: int, classes: int
) -> bool:
    added = [0] * classes
    word = MORE
    while word & MORE and at < stop:
        word = code[at]
        at += 1
        if word & SPLIT or word >> 30 or word & CLASS_MASK >= classes:
            return False
        if word & LINEAR:
            if at == stop or not 2 * ranked <= code[at] < 4 * ranked:
                return False
            at += 1
        added[word & CLASS_MASK] += word >> HIGH_SHIFT
    return at == stop and not word & MORE and max(added) <= reach
