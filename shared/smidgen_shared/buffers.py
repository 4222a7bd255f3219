"""Allocating arrays."""

from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def new_buffer(item_bytes: int, count: int) -> "Any":
    """Unsigned items with arbitrary contents. A range gives the length with no temporary copy."""
    if item_bytes == 1:
        return bytearray(count)
    if item_bytes == 4:
        return array("I", range(count))
    return array("H", range(count) if count < 65536 else bytes(2 * count))
