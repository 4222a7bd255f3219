"""Learning the bin edges: extremes and categories from every row, the rest from a sample."""

import micropython
from micropython import const

_CATEGORY = const(1)
_HALVED = const(1 << 23)  # from a float's key to that of half the float


@micropython.viper
def forget(edges: ptr32, kinds: ptr8, features: int, bins: int):
    """Start a survey. Until the edges are cut, bins 1 and 2 of a number hold its extremes."""
    top = uint(1) << 31
    top |= top - 1
    for at in range(features * bins):
        edges[at] = top
    for feature in range(features):
        edges[feature * bins] = 0
        if kinds[feature] == 0:
            edges[feature * bins + 2] = 0


@micropython.viper
def survey(edges: ptr32, keys: ptr32, kinds: ptr8, features: int, bins: int):
    """Take note of one row. Of many categories the lowest codes stay, in any order of rows."""
    for feature in range(features):
        key = uint(keys[feature])
        at = feature * bins + 1
        if key == uint(0):
            continue
        if kinds[feature] & _CATEGORY:
            stop = at + bins - 2
            while at < stop and uint(edges[at]) != key:
                edge = uint(edges[at])
                if key < edge:
                    edges[at] = key
                    key = edge
                at += 1
        else:
            if key < uint(edges[at]):
                edges[at] = key
            if key > uint(edges[at + 1]):
                edges[at + 1] = key


@micropython.viper
def store_keys(keys: ptr32, features: int, sample: ptr8, slot: int, rows: int):
    """Keep a row's keys whole, in the memory that will later hold bins."""
    at = 4 * slot
    for feature in range(features):
        for byte in range(4):
            sample[at + byte] = keys[feature] >> 8 * byte & 0xFF
        at += 4 * rows


@micropython.viper
def sorted_keys(keys: ptr32, sample: ptr8, at: int, rows: int, edges: ptr32, first: int) -> int:
    """Sort one feature's stored keys and extremes into `keys`. Return how many there are."""
    if edges[first + 2] == 0:
        return 0
    keys[0] = edges[first + 1]
    keys[1] = edges[first + 2]
    count = 2
    for _ in range(rows):
        key = uint(sample[at] | sample[at + 1] << 8 | sample[at + 2] << 16 | sample[at + 3] << 24)
        at += 4
        if key:
            keys[count] = key
            count += 1
    gap = 121  # Shell's sort, with gaps of 3n + 1
    while gap:
        for start in range(gap, count):
            key = uint(keys[start])
            at = start
            while at >= gap and uint(keys[at - gap]) > key:
                keys[at] = keys[at - gap]
                at -= gap
            keys[at] = key
        gap //= 3
    return count


@micropython.viper
def cut_edges(edges: ptr32, first: int, bins: int, keys: ptr32, count: int):
    """Place one number's edges so that its bins share the sorted keys evenly."""
    zero = uint(1) << 31
    edges[first + 2] = zero | zero - 1
    if count == 0:
        return
    edges[first + 1] = uint(keys[0]) - 1
    edge = first + 2
    at = 0
    bins_left = bins - 3
    while bins_left > 1:
        share = (count - at) // bins_left
        last = at + share - 1 if share else at
        # Move to a nearby gap that is wider than all the others there: it may part two classes.
        nearest = last - share // 2
        furthest = last + share // 2
        half = uint(keys[furthest]) - uint(keys[nearest]) >> 1
        for before in range(nearest, furthest):
            if uint(keys[before + 1]) - uint(keys[before]) > half:
                last = before
        start = last
        stop = last
        while start > at and keys[start - 1] == keys[last]:
            start -= 1
        while stop < count and keys[stop] == keys[last]:
            stop += 1
        # A long run of one value gets a bin to itself.
        at = start if start > at and (stop > 2 * last - at + 2 or stop == count) else stop
        if at == count:
            break
        # Cut halfway between the keys, or at half the larger number if that is nearer to it.
        low = uint(keys[at - 1])
        high = uint(keys[at])
        cut = low + (high - low >> 1)
        if low >= zero:
            if high - _HALVED > cut:
                cut = high - _HALVED
        elif high > zero:
            cut = zero
        elif low + _HALVED < cut:
            cut = low + _HALVED
        edges[edge] = cut
        edge += 1
        bins_left -= 1
    edges[edge] = keys[count - 1]
