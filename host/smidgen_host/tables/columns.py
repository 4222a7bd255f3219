"""What the rest of Smidgen knows about a table. Imports no table library."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True)
class Column:
    """An input: numeric when `categories` is None, else a category's code is its position."""

    name: str
    categories: tuple[str, ...] | None = None


def positional_names(count: int) -> list[str]:
    """What inputs are called when they came with no names. A table supplies them in order."""
    return [f"#{number}" for number in range(1, count + 1)]


class Matrix(Protocol):
    """Rows by columns of float32, in memory or on disk. A NumPy array is one."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, rows: slice | np.ndarray, /) -> np.ndarray: ...
