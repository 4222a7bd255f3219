"""A number's rank among its bins, from 0 to TOP_RANK: what linear models multiply."""

import micropython
from micropython import const

_TOP_RANK = const(127)
_MIDDLE_RANK = const(64)
_FIRST_BIN = const(2)  # of those in the training range
_PAST_ALL = const(-1)


@micropython.viper
def bin_of(edges: ptr32, first: int, bins: int, keys: ptr32, at: int) -> int:
    """The bin of `keys[at]` among the edges from `first`, or with PAST_ALL the highest in use."""
    key = uint(1) << 31
    key |= key - 1
    if at != _PAST_ALL:
        key = uint(keys[at])
    found = 0
    bins >>= 1
    while bins:
        if uint(edges[first + found + bins - 1]) < key:
            found += bins
        bins >>= 1
    return found


@micropython.viper
def top_bin(edges: object, first: int, bins: int) -> int:
    """The last bin of a feature's training range."""
    return int(bin_of(edges, first, bins, edges, _PAST_ALL)) - 1


@micropython.viper
def rank(found: int, top: int) -> int:
    """Ranks are even steps over the training range, and level beyond. Missing is in the middle."""
    if found == 0 or top <= _FIRST_BIN:
        return _MIDDLE_RANK
    if found >= top:
        return _TOP_RANK
    return (found - _FIRST_BIN) * _TOP_RANK // (top - _FIRST_BIN) if found > _FIRST_BIN else 0
