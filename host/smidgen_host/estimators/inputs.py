"""An array or data frame as a model's inputs. Numbers stay where they are, in their own type."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import check_array

from smidgen_host.errors import UserError
from smidgen_host.tables.columns import Column, Matrix, positional_names


@dataclass(frozen=True)
class _Rounded:
    """An array that is rounded to float32 a few rows at a time."""

    values: np.ndarray

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def __getitem__(self, rows: slice | np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            return np.asarray(self.values[rows], np.float32)


@dataclass(frozen=True)
class _Stacked:
    """The same for columns that lie apart."""

    columns: Sequence[np.ndarray]

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self.columns[0]), len(self.columns)

    def __getitem__(self, rows: slice | np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            return np.array([column[rows] for column in self.columns], np.float32).T


def as_table(X: Any) -> Any:
    """A pandas or Polars frame as it is, and anything else as a two-dimensional array."""
    if not _is_frame(X):
        return check_array(X, dtype=None, ensure_all_finite=False, input_name="X")  # pyright: ignore[reportArgumentType]
    if 0 in X.shape or len(set(X.columns)) < X.shape[1]:
        raise UserError("X needs at least one row and one column, and no two columns of one name.")
    return X


def describe(table: Any, categorical: Sequence[str | int] | None) -> tuple[Column, ...]:
    """Each column's name and, if it is text or is listed in `categorical`, its categories."""
    named = _is_frame(table) and all(isinstance(name, str) for name in table.columns)
    names = list(table.columns) if named else positional_names(table.shape[1])
    declared = _positions(() if categorical is None else categorical, names)
    columns = []
    for at, (name, series) in enumerate(zip(names, _series(table), strict=True)):
        if at not in declared and _holds_numbers(series, booleans=not named):
            columns.append(Column(name))
        else:
            from smidgen_host.estimators.text import describe_text

            columns.append(describe_text(name, series, at in declared))
    return tuple(columns)


def encode(table: Any, columns: Sequence[Column]) -> Matrix:
    """Float32 rows, with the codes that `smidgen predict` would give the same cells."""
    all_numbers = all(column.categories is None for column in columns)
    if all_numbers and not _is_frame(table) and _holds_numbers(table):
        return _Rounded(table)
    parts = []
    for column, series in zip(columns, _series(table), strict=True):
        if column.categories is None and _holds_numbers(series):
            parts.append(np.asarray(series))
        else:
            from smidgen_host.estimators.text import encode_text

            parts.append(encode_text(column, series))
    return _Stacked(parts)


def _is_frame(X: Any) -> bool:
    return hasattr(X, "columns") and hasattr(X, "dtypes")


def _series(table: Any) -> list[Any]:
    return [table[name] for name in table.columns] if _is_frame(table) else list(table.T)


def _holds_numbers(series: Any, booleans: bool = True) -> bool:
    """A frame's booleans are categories, as they are in the file that it is saved to."""
    kind = getattr(series.dtype, "kind", "f")
    kinds = "fiub" if booleans else "fiu"
    return kind in kinds and np.asarray(series).dtype.kind in kinds


def _positions(categorical: Sequence[str | int], names: list[str]) -> set[int]:
    positions = {name: at for at, name in enumerate(names)} | {at: at for at in range(len(names))}
    listed = [categorical] if isinstance(categorical, str) else categorical
    for item in listed:
        if isinstance(item, bool | np.bool_) or item not in positions:
            raise UserError(f"categorical must list names or positions of columns, not {item!r}.")
    return {positions[item] for item in listed}
