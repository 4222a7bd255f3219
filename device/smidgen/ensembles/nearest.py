"""Members that are samples of normal rows. A row is as strange as its nearest ones are far.

Rows are stored as bytes: 128 plus the distance from the feature's median, in eighths of its mean
deviation at first and ever more coarsely further out. Numbers come first, then categories.

Each member sorts its rows by another feature, and searches only a run of them around the place
where the new row would go. A member may so miss its nearest row, but seldom do they all.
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
_BLOCK_ROWS = const(4)  # a place is found only to within this many rows
_SHORTEST_RUN = const(16)
_RUN_SHARE = const(10)  # a larger member has a tenth of its rows searched


class Nearest:
    used = 0

    def __init__(
        self, job: Job, memory: "dict[str, Any]", keys: "array[int]", votes: "array[int]"
    ) -> None:
        self.job, self.keys = job, keys
        self.scales, self.rows, self.sizes = memory["SCAL"], memory["NEAR"], memory["SIZE"]
        self.kinds, self.row = kinds_of(job), bytearray(job.features)
        self.numbers = job.features - sum(self.kinds)
        self._hot = self.rows, self.row, self.sizes, self.numbers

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

    @micropython.viper
    def strangeness(self) -> int:
        """The mean distance to each member's nearest row, plus a little of the largest byte."""
        rows, row, sizes, numbers = self._hot
        job = self.job
        features = int(job.features)
        rounds = int(job.rounds)
        room = int(job.sample) * features
        members = int(job.members())
        furthest = int(standardise(self.scales, self.keys, self.kinds, row, 0))
        total = 0
        for member in range(members):
            size = ptr16(sizes)[member]
            run = size // _RUN_SHARE if size > _RUN_SHARE * _SHORTEST_RUN else _SHORTEST_RUN
            if run > size:
                run = size
            first = member * room
            lead = member * features // rounds
            start = int(_place(rows, row, first, size, lead, features)) - (run >> 1)
            first += features * (0 if start < 0 else start if start < size - run else size - run)
            total += int(_nearest(first, rows, row, first + run * features, features, numbers))
        mean = 16 * (total // members) + 16 * (total % members) // members
        return (mean + 4 * furthest) // (features + 15 >> 4)


@micropython.viper
def _place(rows, row, first: int, size: int, lead: int, features: int) -> int:
    """The middle of the first block whose last row does not precede `row`."""
    stored = ptr8(rows)
    byte = ptr8(row)[lead]
    block = 0
    left = size // _BLOCK_ROWS
    while left:  # no branch to mispredict, unless bytes tie
        at = first + ((block + (left >> 1) + 1) * _BLOCK_ROWS - 1) * features
        before = int(stored[at + lead] < byte)
        if stored[at + lead] == byte:
            before = int(precedes(rows, at, row, 0, lead, features))
        block += before * ((left >> 1) + 1)
        left = left - before >> 1
    return block * _BLOCK_ROWS + _BLOCK_ROWS // 2


@micropython.viper
def precedes(rows: ptr8, first: int, others: ptr8, other: int, lead: int, features: int) -> bool:
    """Whether one row sorts before another: by byte `lead`, then by each next one, all around."""
    for _ in range(features):
        if rows[first + lead] != others[other + lead]:
            return rows[first + lead] < others[other + lead]
        lead = lead + 1 if lead + 1 < features else 0
    return False


@micropython.viper
def standardise(scales: ptr32, keys, kinds, out: ptr8, first: int) -> int:
    """Write a row's bytes to `out`, from `first`. Return the furthest that one is from MIDDLE."""
    features = int(len(kinds))
    last = first + features - 1
    furthest = 0
    row = ptr32(keys)  # each cast is a call
    kind = ptr8(kinds)
    for feature in range(features):
        key = row[feature]
        at = feature * _SCALE_WORDS
        if kind[feature] & _CATEGORY:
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
def _nearest(first: int, rows: ptr8, row: ptr8, stop: int, features: int, numbers: int) -> int:
    """The least sum of absolute differences. One exact match, maybe the row itself, is skipped."""
    skip = True
    best = 255 * features
    fours = numbers - (numbers & 3)
    while first < stop:
        distance = 0
        at = 0
        while at < fours:
            a = rows[first + at] - row[at]
            b = rows[first + at + 1] - row[at + 1]
            c = rows[first + at + 2] - row[at + 2]
            d = rows[first + at + 3] - row[at + 3]
            distance += a * (a >> 8 | 1) + b * (b >> 8 | 1) + c * (c >> 8 | 1) + d * (d >> 8 | 1)
            at += 4
        while at < numbers:
            step = rows[first + at] - row[at]
            distance += step * (step >> 8 | 1)
            at += 1
        while at < features:
            distance += _MISMATCH * int(rows[first + at] != row[at])
            at += 1
        if distance == 0 and skip:
            skip = False
        else:
            distance -= best
            best += distance & distance >> 31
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
