"""The reservoir rejection sampler: keep the rows with the largest log(weight) - log(u).

Three arrays form one heap with the worst row at its root: the lowest priority and, of equals,
the latest row. An entry packs a row's slot in the sample, its label and, at the end, its weight.
"""

import micropython
from micropython import const

from smidgen.fixed import draw, exp2, log2

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_OCTAVE = const(4096)
_TOTAL_WEIGHT = const(1 << 15)
_ENTRY_SLOT = const(0xFFF)
_ENTRY_LABEL_SHIFT = const(12)
_ENTRY_WEIGHT_SHIFT = const(18)


class Reservoir:
    def __init__(self, memory: "dict[str, Any]") -> None:
        self.priorities = memory["priorities"]
        self.numbers = memory["numbers"]
        self.entries = memory["entries"]
        self._hot = self.priorities, self.numbers, self.entries
        self.unit = 1  # the weight of one ordinary row
        self.open(0, 1, 0)

    def open(self, key: int, capacity: int, z: int) -> None:
        self.key, self.capacity, self.z = key, capacity, z
        self.floor = z  # the least priority that can still get in
        self.size = self.offered = 0

    @micropython.viper
    def offer(self, number: int, weight: int, label: int) -> int:
        """Return the slot in which to store this row, or -1. Numbers must rise."""
        priority = weight + 30 * _OCTAVE - int(log2(int(draw(self.key, number)) | 1))
        if priority < int(self.floor):
            return -1
        return int(self.admit(priority, number, label))

    @micropython.viper
    def admit(self, priority: int, number: int, label: int) -> int:
        priorities, numbers, entries = self._hot
        size = int(self.size)
        capacity = int(self.capacity)
        at = size if size < capacity else 0
        slot = size if size < capacity else ptr32(entries)[0] & _ENTRY_SLOT
        ptr32(priorities)[at] = priority
        ptr32(numbers)[at] = number
        ptr32(entries)[at] = slot | label << _ENTRY_LABEL_SHIFT
        if size < capacity:
            self.size = size + 1
        if size + 1 >= capacity:
            # Order does not matter until the reservoir first fills.
            _settle(priorities, numbers, entries, capacity, at >> 1)
            self.floor = ptr32(priorities)[0] + 1
        return slot

    def needed(self, number: int) -> int:
        """The least log weight with which this row gets in."""
        return self.floor - 30 * _OCTAVE + log2(draw(self.key, number) | 1)

    def thin(self, sample: int) -> None:
        """Drop the runner-up, or a third of rows that all fit. The last one dropped sets Z."""
        count = min(sample, self.size if self.z else self.offered - self.offered // 3)
        if self.size < self.capacity:
            _settle(self.priorities, self.numbers, self.entries, self.size, self.size >> 1)
        if count < self.size:
            self.drop_to(count)
            self.z = self.priorities[count]

    @micropython.viper
    def drop_to(self, count: int):
        """Move the worst rows past `count`, where they end up in order, best first."""
        priorities, numbers, entries = self.priorities, self.numbers, self.entries
        size = int(self.size)
        while size > count:
            size -= 1
            _swap_with_root(priorities, numbers, entries, size)
            _settle(priorities, numbers, entries, size, 0)
        self.size = size

    @micropython.viper
    def recover(self, start: int, stop: int):
        """Turn these rows' priorities, which have done their job, back into their log weights."""
        priorities = ptr32(self.priorities)
        numbers = ptr32(self.numbers)
        key = self.key
        for at in range(start, stop):
            priorities[at] += int(log2(int(draw(key, numbers[at])) | 1)) - 30 * _OCTAVE

    @micropython.viper
    def weigh(self, by_cost: bool):
        """Give each row its weight: max(cost, Z) or all alike, summing below TOTAL_WEIGHT."""
        shares = ptr32(self.priorities)
        entries = ptr32(self.entries)
        size = int(self.size)
        z = int(self.z)
        heaviest = z
        for at in range(size):
            if shares[at] < z or not by_cost:
                shares[at] = z
            if shares[at] > heaviest:
                heaviest = shares[at]
        total = 0
        last_drop = -1
        share = 0
        for at in range(size):
            drop = heaviest - shares[at]
            if drop != last_drop:  # most rows weigh the same
                share = int(exp2(drop))
                last_drop = drop
            shares[at] = share
            total += share
        divisor = total // (_TOTAL_WEIGHT - size) + 1
        if divisor < 9:  # keeps a weight within 12 bits
            divisor = 9
        unit = _TOTAL_WEIGHT if size else 1
        for at in range(size):
            weight = shares[at] // divisor
            if weight == 0:
                weight = 1
            if weight < unit:
                unit = weight
            entries[at] |= weight << _ENTRY_WEIGHT_SHIFT
        self.unit = unit


@micropython.viper
def _settle(priorities: ptr32, numbers: ptr32, entries: ptr32, size: int, last: int):
    """Restore the heap by sinking the rows at `last`, `last` - 1 and so on down to the root."""
    while last >= 0:
        at = last
        priority = priorities[at]
        number = numbers[at]
        entry = entries[at]
        child = 2 * at + 1
        while child < size:
            worst = priorities[child]
            if child + 1 < size:
                other = priorities[child + 1]
                if other < worst or (other == worst and numbers[child + 1] > numbers[child]):
                    child += 1
                    worst = other
            if worst > priority or (worst == priority and numbers[child] < number):
                break
            priorities[at] = worst
            numbers[at] = numbers[child]
            entries[at] = entries[child]
            at = child
            child = 2 * at + 1
        priorities[at] = priority
        numbers[at] = number
        entries[at] = entry
        last -= 1


@micropython.viper
def _swap_with_root(priorities: ptr32, numbers: ptr32, entries: ptr32, at: int):
    priorities[0], priorities[at] = priorities[at], priorities[0]
    numbers[0], numbers[at] = numbers[at], numbers[0]
    entries[0], entries[at] = entries[at], entries[0]
