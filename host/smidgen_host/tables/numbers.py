"""Cells as numbers, under either decimal mark."""

import enum
import itertools
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from smidgen_host.errors import UserError

from . import arrow, spelling
from .cells import Cells

_EVIDENCE_BATCHES = 2
_PROBE_CELLS = 256


class Notation(enum.Enum):
    """How a column writes its numbers. Each value is the pattern that they fit."""

    POINT = spelling.POINT_NUMBER  # 1,234.5
    COMMA = spelling.COMMA_NUMBER  # 1.234,5
    PLAIN = spelling.PLAIN_NUMBER  # 1234.5, with nothing to say what a comma would mean
    WHOLE = spelling.WHOLE_NUMBER  # 1234, with nothing to say what a point would mean either


class Notations:
    """Settles each column's notation: by its own cells or, where they allow both, the others'."""

    def __init__(self, columns: Sequence[Cells]) -> None:
        self._columns = columns
        self._own: dict[int, Notation | None] = {}

    def of(self, column: Cells) -> Notation:
        if own := self._shown_by(column):
            return own
        shown = {self._shown_by(other) for other in self._columns} - {None}
        if len(shown) != 1:
            return Notation.PLAIN
        if shown == {Notation.POINT}:
            return Notation.POINT
        # Beside decimal commas, 45.123 may have a thousands point or come from another program.
        has_points = any(arrow.is_text(cells) and _has_points(cells) for cells in column)
        return Notation.WHOLE if has_points else Notation.COMMA

    def _shown_by(self, column: Cells) -> Notation | None:
        if column.position not in self._own:
            self._own[column.position] = _evident_notation(column)
        return self._own[column.position]


def _has_points(cells: pa.Array) -> bool:
    return arrow.may_contain(cells, b".") and bool(arrow.fit(r".*[0-9]\.[0-9].*", cells).any())


def _evident_notation(column: Cells) -> Notation | None:
    texts = itertools.takewhile(arrow.is_text, column)
    marked = (cells for cells in texts if arrow.may_contain(cells, b".,"))
    for cells in itertools.islice(marked, _EVIDENCE_BATCHES):
        point, comma = (arrow.fit(kind.value, cells) for kind in (Notation.POINT, Notation.COMMA))
        if (point != comma).any():
            return Notation.POINT if point.sum() >= comma.sum() else Notation.COMMA
    return None


def parse_numbers(cells: pa.Array, notation: Notation) -> tuple[np.ndarray, np.ndarray]:
    """The float64 values, NaN where there is none, and which cells hold something else."""
    no_strays = np.zeros(len(cells), bool)
    if not arrow.is_text(cells):
        return arrow.to_floats(cells), no_strays
    if notation in (Notation.POINT, Notation.PLAIN) or not arrow.may_contain(cells, b"."):
        try:
            cells[:_PROBE_CELLS].cast(pa.float64())  # a cast that fails is slow, so fail early
            return arrow.to_floats(cells), no_strays
        except pa.ArrowInvalid:
            pass
    texts, positions = arrow.distinct(cells)
    is_number = arrow.fit(notation.value, texts)
    values = np.full(len(texts), np.nan)
    values[is_number] = arrow.to_floats(_respell(arrow.select(texts, is_number), notation))
    is_missing = arrow.among(arrow.compute.utf8_lower(texts), spelling.MISSING_NUMBER)
    return values[positions], ~(is_number | is_missing)[positions]


def _respell(numbers: pa.Array, notation: Notation) -> pa.Array:
    """As Arrow's cast wants them: no grouping, a decimal point and an ASCII minus."""
    group = r"\." if notation is Notation.COMMA else ","
    numbers = arrow.compute.replace_substring_regex(numbers, f"{group}|{spelling.GROUP_SPACE}", "")
    numbers = arrow.compute.replace_substring(numbers, ",", ".")
    return arrow.compute.replace_substring(numbers, spelling.MINUS, "-")


def read_numbers(column: Cells, first_row: int, cells: pa.Array, notation: Notation) -> np.ndarray:
    """One batch as float64, or an error about its first cell that is no number."""
    values, strays = parse_numbers(cells, notation)
    if strays.any():
        raise not_a_number(column, first_row + int(strays.argmax()))
    return values


def not_a_number(column: Cells, row: int, other_remedy: str = "") -> UserError:
    text = column.store.cell(row, column.position)
    if spelling.fits(spelling.NUMBER, text):
        problem = "has a mark that could be decimal or separate thousands"
        remedy = "Save the file with one decimal mark and no thousands separators"
    elif spelling.fits(spelling.QUANTITY, text):
        problem, remedy = "is a number with a unit or sign attached", "Leave only the number"
    else:
        problem, remedy = "is not a number", "Correct it or leave the cell empty"
    return UserError(f"{column.describe(row)} {problem}.\n{remedy}{other_remedy}.")


def to_float32(values: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):  # beyond float32 is infinity, as on the board
        return values.astype(np.float32)
