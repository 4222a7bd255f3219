"""Members that are samples of normal rows. A row is as strange as its nearest ones are far.

Rows are stored as bytes: 128 plus the distance from the feature's median, in eighths of its mean
deviation at first and ever more coarsely further out. Numbers come first, then categories.
"""

import micropython
from micropython import const

from smidgen.bins import kinds_of
from smidgen.floats import scaled
from smidgen_shared.job import Job

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from array import array
    from typing import Any

# A feature's scale: its exponent with the byte for a missing value, its median, its deviation.
_SCALE_WORDS = const(3)
_WHOLE_BIAS = const(1 << 29)
_MIDDLE = const(128)
_MISMATCH = const(16)  # another category is as far as two deviations
_CATEGORY = const(1)
_ENTRY_SLOT = const(0xFFF)


class Nearest:
    used = 0

    def __init__(
        self, job: Job, memory: "dict[str, Any]", keys: "array[int]", votes: "array[int]"
    ) -> None:
        self.job, self.keys = job, keys
        self.scales, self.rows, self.sizes = memory["SCAL"], memory["NEAR"], memory["SIZE"]
        self.kinds, self.row = kinds_of(job), bytearray(job.features)
        self.numbers = job.features - sum(self.kinds)
        self.holds_row = bytearray(job.rounds)  # while calibrating: members to skip it in

    def clear(self) -> None:
        pass  # members are replaced whole

    def restore(self, words: int) -> None:
        pass

    def add(self, learner: "Any") -> None:
        job, size = self.job, learner.count
        member = job.trained % job.rounds
        self.sizes[member] = size
        first = member * job.sample * job.features
        entries = learner.reservoir.entries
        _gather(self.rows, first, learner.sample, entries, size, job.sample, job.features)

    def strangeness(self) -> int:
        """The mean distance to each member's nearest row, plus a little of the largest byte."""
        return self.at_most(-1)

    @micropython.viper
    def at_most(self, limit: int) -> int:
        """The strangeness or more, found quickly by settling for any row within `limit`."""
        job, row = self.job, self.row
        features = int(job.features)
        members = int(job.members())
        furthest = int(standardise(self.scales, self.keys, self.kinds, row, 0))
        enough = limit * (features + 15 >> 4) - 4 * furthest >> 4
        total = 0
        for member in range(members):
            first = member * int(job.sample) * features
            size = ptr16(self.sizes)[member]
            skip = ptr8(self.holds_row)[member]
            total += int(
                _nearest(self.rows, row, first, size, features, self.numbers, skip, enough)
            )
        mean = 16 * (total // members) + 16 * (total % members) // members
        return (mean + 4 * furthest) // (features + 15 >> 4)


@micropython.viper
def standardise(scales: ptr32, keys, kinds, out: ptr8, first: int) -> int:
    """Write a row's bytes to `out`, from `first`. Return the furthest that one is from MIDDLE."""
    features = int(len(kinds))
    last = first + features - 1
    furthest = 0
    for feature in range(features):
        key = ptr32(keys)[feature]
        at = feature * _SCALE_WORDS
        if ptr8(kinds)[feature] & _CATEGORY:
            out[last] = ((key ^ key >> 13) & 0x7FFFF) % 251
            last -= 1
            continue
        byte = scales[at] >> 8 & 0xFF
        if key:
            offset = int(scaled(keys, feature, scales[at] & 0xFF)) - (scales[at + 1] - _WHOLE_BIAS)
            size = offset if offset > 0 else 0 - offset
            deviation = scales[at + 2]
            if deviation >= 4096:
                size //= deviation >> 3
            else:
                size = (size if size < 1 << 20 else 1 << 20) * 8 // deviation
            # Each 32 steps are twice as wide as the last, so a byte spans 60 deviations.
            size = size + 32 if size < 479 else 511
            byte = 0
            while size >= 64:
                size >>= 1
                byte += 32
            byte += size - 32
            byte = _MIDDLE + byte if offset > 0 else _MIDDLE - byte
        out[first] = byte
        first += 1
        size = byte - _MIDDLE if byte > _MIDDLE else _MIDDLE - byte
        if size > furthest:
            furthest = size
    return furthest


@micropython.viper
def _nearest(
    rows: ptr8,
    row: ptr8,
    first: int,
    size: int,
    features: int,
    numbers: int,
    skip: int,
    enough: int,
) -> int:
    """The least sum of absolute differences. With `skip`, one exact match does not count."""
    best = 255 * features
    fours = numbers - (numbers & 3)
    stop = first + size * features
    while first < stop and best > enough:
        distance = 0
        at = 0
        while at < fours and distance < best:
            a = rows[first + at] - row[at]
            b = rows[first + at + 1] - row[at + 1]
            c = rows[first + at + 2] - row[at + 2]
            d = rows[first + at + 3] - row[at + 3]
            distance += a * (a >> 8 | 1) + b * (b >> 8 | 1) + c * (c >> 8 | 1) + d * (d >> 8 | 1)
            at += 4
        if distance >= best:
            at = features
        while at < numbers:
            step = rows[first + at] - row[at]
            distance += step * (step >> 8 | 1)
            at += 1
        while at < features:
            distance += _MISMATCH * int(rows[first + at] != row[at])
            at += 1
        if distance < best:
            if skip and distance == 0:
                skip = 0
            else:
                best = distance
        first += features
    return best


@micropython.viper
def _gather(
    rows: ptr8, first: int, sample: ptr8, entries: ptr32, size: int, room: int, features: int
):
    """Copy the sampled rows in the order of their entries, and clear the room that is left."""
    for number in range(room):
        start = (entries[number] & _ENTRY_SLOT) * features
        for feature in range(features):
            rows[first] = sample[start + feature] if number < size else 0
            first += 1
