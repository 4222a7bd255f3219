"""Cost matrices. An answer's benefit is what it saves against the worst answer for that row."""

import struct
from array import array

from smidgen_shared.job import Job

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHARE_BITS = 15


def matrix_bits(costs: "Any", classes: int) -> "tuple[int, ...]":
    """A caller's matrix as `Job.matrix`."""
    try:
        if len(costs) == classes and all(len(row) == classes for row in costs):
            packed = [struct.pack("<f", cost + 0.0) for row in costs for cost in row]
            return tuple(struct.unpack("<I", cost)[0] for cost in packed)
    except (TypeError, OverflowError):
        pass
    raise ValueError("costs must hold a row of numbers for each true class, one for each answer")


def benefits(job: Job) -> "tuple[array[int], array[int]]":
    """Each class's total benefit as float32 bits, and its answers' running shares of that.

    It works in exact integers, since floats round differently from one board to another.
    """
    prices, shares = array("I"), array("H")
    for first in range(0, len(job.matrix), job.classes):
        costs = [_exact(bits) for bits in job.matrix[first : first + job.classes]]
        worst = max(costs)
        total = worst * job.classes - sum(costs)
        running = exponent = 0
        for cost in costs:
            running += worst - cost
            shares.append((running << SHARE_BITS) // max(total, 1))
        while total >> 24:
            total >>= 1
            exponent += 1
        prices.append(min(exponent, 254) << 23 | total & 0x7FFFFF)
    return prices, shares


def _exact(bits: int) -> int:
    """A float32 in units of 2**-150. Those too small to be normal count as zero."""
    return (bits & 0x7FFFFF | 0x800000) << (bits >> 23) if bits >> 23 else 0
