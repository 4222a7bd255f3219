"""The text that the generated forms of a forest have in common."""

from collections.abc import Iterable

from smidgen_shared.job import Job

_OPENING = """\
from array import array

import micropython


class _Slices:
    def __getitem__(self, index):
        return index


_ALL = _Slices()[:]  # made once, since writing [:] allocates
_ROW = memoryview(array("{typecode}", range({features})))
{data}

@micropython.viper
def predict(row) -> int:
    try:
        _ROW[_ALL] = row  # refuses another length or item size
    except Exception:
        raise ValueError("a row must be an array('{typecode}') of {features} values")
    x = {pointer}(row)
"""

# Viper takes no literal of 2**30 or more on a 32-bit board.
_FLOAT_CONSTANTS = (
    "quarter = uint(1) << 30",
    "sign = quarter << 1",
    "magnitude = sign - 1",
    "inf = magnitude ^ 0x7FFFFF",
    "minus_inf = sign | inf",
)


def predict_module(job: Job, body: Iterable[str], data: str = "") -> str:
    """`body` sees the row as `x`, and for floats the constants above."""
    floats = job.input == "f"
    opening = _OPENING.format(
        typecode=job.input, features=job.features, pointer="ptr32" if floats else "ptr16", data=data
    )
    return opening + "\n".join(indented([*_FLOAT_CONSTANTS * floats, *body])) + "\n"


def aligned_bytes(name: str, data: bytes) -> str:
    """Bytes that are frozen into firmware may start at any address, which some chips trap."""
    return (
        f"{name} = {data!r}\n"
        f'if __import__("uctypes").addressof({name}) & 3:\n'
        f"    {name} = bytearray({name})\n"
    )


def indented(lines: Iterable[str]) -> list[str]:
    return ["    " + line for line in lines]
