"""Users' tables: CSV and its dialects, Parquet, xlsx and .npy, read as they were saved."""

from typing import TYPE_CHECKING, Any

from .columns import Column, Matrix
from .spelling import match_label

if TYPE_CHECKING:
    from .table import Table, read_table

__all__ = ["Column", "Matrix", "Table", "match_label", "read_table"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that code which only describes columns does not import Arrow.
    if name in ("Table", "read_table"):
        from . import table

        return getattr(table, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
