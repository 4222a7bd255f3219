"""A user's table, and the arrays that learning takes from it."""

import difflib
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from smidgen_host.errors import UserError

from .categories import NO_CODE, Coder, label_names
from .cells import Cells
from .columns import Column, Matrix, positional_names
from .disk_matrix import DiskMatrix
from .inputs import as_categories, judge_column
from .loading import load_columns
from .moments import holds_moments, read_moments
from .numbers import Notations, read_numbers, to_float32
from .spelling import key_of

MEMORY_MATRIX_BYTES = 64 << 20


def read_table(path: str | os.PathLike[str]) -> "Table":
    """Read a CSV, TSV, Parquet, xlsx or .npy file. Every complaint about it is a UserError."""
    return Table(Path(path), load_columns(Path(path)))


class Table:
    """Named columns of equal length. A column's content is judged only when it is asked for."""

    def __init__(self, path: Path, columns: Sequence[Cells]) -> None:
        self.path = path
        self.names = [column.name for column in columns]
        self._columns = {column.name: column for column in columns}
        self._store = columns[0].store
        self._notations = Notations(columns)

    def __len__(self) -> int:
        return self._store.starts[-1]

    def find(self, name: str) -> str:
        """The file's spelling of a column's name."""
        if name.strip() in self._columns:
            return name.strip()
        matches = [own for own in self.names if key_of(own) == key_of(name)]
        if len(matches) == 1:
            return matches[0]
        lowered = {own.lower(): own for own in self.names}
        if matches:
            hint = f"Did you mean {' or '.join(map(repr, matches))}?"
        elif nearest := difflib.get_close_matches(name.lower(), lowered, n=1):
            hint = f"Did you mean {lowered[nearest[0]]!r}?"
        else:
            more = ", ..." if len(self.names) > 12 else "."
            hint = f"Its columns are {', '.join(map(repr, self.names[:12]))}{more}"
        raise UserError(f"{self.path} has no column {name!r}. {hint}")

    def where(self, row: int) -> str:
        """Where a user finds a row, such as "data.csv, line 17"."""
        return self._store.where(row)

    def numbers(self, name: str) -> np.ndarray:
        """Float32, with NaN for missing."""
        return self._join(map(to_float32, self._numbers(self._cells(name))), np.float32)

    def labels(self, name: str, known: Sequence[str] | None = None) -> tuple[np.ndarray, list[str]]:
        """Codes, -1 for missing, and the names they stand for. `known` names keep their codes."""
        column = self._cells(name)
        names = label_names(column, known or ())
        return self._join(map(Coder(names), column), np.int32), names

    def complete_labels(
        self, name: str, known: Sequence[str] | None = None
    ) -> tuple[np.ndarray, list[str]]:
        """As `labels`, where none may be missing."""
        codes, names = self.labels(name, known)
        if codes.min() < 0:
            raise UserError(
                f"{self.where(int(codes.argmin()))}: {self.find(name)!r} is empty. "
                "Fill it in or remove the row."
            )
        return codes, names

    def times(self, name: str) -> np.ndarray:
        """Float64 values that sort a column of dates, times or numbers. None may be missing."""
        column = self._cells(name)
        if holds_moments(column):
            values = read_moments(column, order_only=True)
        else:
            values = self._join(self._numbers(column), np.float64)
        if np.isnan(values).any():
            raise UserError(
                f"{self.where(int(np.isnan(values).argmax()))} has no value in column "
                f"{column.name!r}, so it cannot be put in order. Fill it in or delete the row."
            )
        return values

    def choose_inputs(
        self, exclude: Iterable[str], use: Iterable[str] = (), categorical: Iterable[str] = ()
    ) -> tuple[list[Column], dict[str, str]]:
        """The inputs, and why each other column that was not excluded is left out.

        `use` forces columns in, and `categorical` forces them in as categories. `exclude` wins.
        """
        excluded, forced, coded = (
            set(map(self.find, names)) for names in (exclude, use, categorical)
        )
        inputs: list[Column] = []
        reasons: dict[str, str] = {}
        for name, column in self._columns.items():
            if name in excluded:
                continue
            if name in coded:
                verdict = as_categories(column)
            else:
                verdict = judge_column(column, self._notations.of(column), name in forced)
            if isinstance(verdict, Column):
                inputs.append(verdict)
            else:
                reasons[name] = verdict
        return inputs, reasons

    def matrix(self, columns: Sequence[Column]) -> Matrix:
        """Float32 rows: NaN for missing, categories as codes, an unseen one as len(categories)."""
        shape = (len(self), len(columns))
        if not columns:
            return np.empty(shape, np.float32)
        pairs = zip(self._match([column.name for column in columns]), columns, strict=True)
        readers = [self._input(cells, column.categories) for cells, column in pairs]
        blocks = (np.stack(parts, axis=1) for parts in zip(*readers, strict=True))
        if 4 * shape[0] * shape[1] > MEMORY_MATRIX_BYTES:
            return DiskMatrix(blocks, shape)
        return self._join(blocks, np.float32, len(columns))

    def _match(self, names: list[str]) -> list[Cells]:
        if names != positional_names(len(names)) or names[0] in self._columns:
            return [self._cells(name) for name in names]
        if len(names) != len(self.names):
            raise UserError(
                f"The model's inputs have no names, so {self.path} must hold just those "
                f"{len(names)}, in order; it has {len(self.names)} columns."
            )
        return list(self._columns.values())

    def _cells(self, name: str) -> Cells:
        return self._columns[self.find(name)]

    def _numbers(self, column: Cells) -> Iterator[np.ndarray]:
        notation = self._notations.of(column)
        return (read_numbers(column, *batch, notation) for batch in column.numbered())

    def _input(self, column: Cells, categories: Sequence[str] | None) -> Iterator[np.ndarray]:
        if categories is not None:
            codes = map(Coder(categories), column)
            parts = (np.where(part == NO_CODE, np.nan, part) for part in codes)
        elif holds_moments(column):
            parts = np.split(read_moments(column), self._store.starts[1:-1])
        else:
            parts = self._numbers(column)
        return map(to_float32, parts)

    def _join(self, parts: Iterable[np.ndarray], dtype: type, *row_shape: int) -> np.ndarray:
        """Like np.concatenate, without holding all the parts at once."""
        whole = np.empty((len(self), *row_shape), dtype)
        for start, part in zip(self._store.starts, parts, strict=False):
            whole[start : start + len(part)] = part
        return whole
