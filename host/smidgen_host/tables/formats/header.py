"""Finding the column names among a sheet's first rows, below any titles and notes."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from smidgen_host.errors import UserError

from ..spelling import MISSING_NUMBER, MOMENT, NUMBER, QUANTITY, fits

SAMPLE_ROWS = 200
FILLER = ",; \t"  # what exports leave in cells that hold nothing
_TYPICAL_ROWS = 20
_BRACKETED_UNIT = r"[\[(].{1,8}[\])]"


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip(FILLER)) for cell in self.cells)


def find_header(rows: Sequence[Row], place: str) -> Row:
    """The fullest row above the data. `rows` is not empty and holds no empty row."""
    typical = rows[len(rows) // 2 :][-_TYPICAL_ROWS:]
    usual_fill = statistics.median_low(row.filled for row in typical)
    shapes = _column_shapes(typical) if len(rows) > 1 else _lone_row_shapes(rows[0])

    above: list[Row] = []
    for row in rows:
        if not _is_data(row, shapes) or (row is rows[0] and _has_numbers_for_names(rows)):
            above.append(row)
        elif row.filled >= usual_fill:  # a shorter one may be a note, such as "Rate,100"
            if not any(2 * _names_in(other) > usual_fill for other in above):
                raise _no_header(row, place)
            break

    fullest = max(map(_names_in, above))
    header, *others = [row for row in above if _names_in(row) == fullest]
    # Notes as wide as the table are told from the header by the empty line below them.
    lines = {row.line for row in rows}
    for row in others:
        if row.line - 1 not in lines and _could_name(row, shapes):
            header = row
    _refuse_second_header(header, above, shapes, place)
    return header


def _names_in(row: Row) -> int:
    """pandas and R leave the first column's name empty, which makes no less of a header."""
    return row.filled + (not row.cells[0] and row.filled == len(row.cells) - 1)


def _could_name(row: Row, shapes: dict[int, str]) -> bool:
    return bool(shapes) and _agreement(row, shapes) == [False] * len(shapes)


def _shape(cell: str) -> str | None:
    if cell.strip(FILLER).lower() in MISSING_NUMBER:
        return None
    patterns = {"number": NUMBER, "moment": MOMENT, "quantity": QUANTITY}
    return next((shape for shape, pattern in patterns.items() if fits(pattern, cell)), "word")


def _column_shapes(rows: Sequence[Row]) -> dict[int, str]:
    """The usual shape of each column that does not hold words."""
    shapes = {}
    for position in range(max(len(row.cells) for row in rows)):
        counts = Counter(_shape(row.cells[position]) for row in rows if position < len(row.cells))
        del counts[None]
        if 2 * counts["word"] < counts.total():
            del counts["word"]
            shapes[position] = counts.most_common(1)[0][0]
    return shapes


def _lone_row_shapes(row: Row) -> dict[int, str]:
    return dict.fromkeys(range(len(row.cells)), "number")


def _agreement(row: Row, shapes: dict[int, str]) -> list[bool]:
    """For each value in a column of `shapes`, whether it has that column's shape."""
    found = {at: _shape(cell) for at, cell in enumerate(row.cells) if at in shapes}
    return [shape == shapes[at] for at, shape in found.items() if shape]


def _is_data(row: Row, shapes: dict[int, str]) -> bool:
    agrees = _agreement(row, shapes)
    return 2 * sum(agrees) > len(agrees)


def _has_numbers_for_names(rows: Sequence[Row]) -> bool:
    """As pandas writes 0,1,2 and a spectrometer 400,410,420,...,label."""
    first, *rest = rows
    numbers = [int(cell) for cell in first.cells if fits("[0-9]{1,9}", cell)]
    words = [(at, cell) for at, cell in enumerate(first.cells) if _shape(cell) == "word"]
    if first.filled < 3 or len(numbers) + len(words) < first.filled:
        return False
    if any(row.cells[at : at + 1] == [cell] for at, cell in words for row in rest):
        return False
    is_spectrum = bool(words) and len(numbers) >= 8 and numbers == sorted(set(numbers))
    return is_spectrum or (len(numbers) > 1 and numbers == list(range(len(numbers))))


def _refuse_second_header(
    header: Row, above: Sequence[Row], shapes: dict[int, str], place: str
) -> None:
    row = next((row for row in above if row.line == header.line + 1), None)
    if row is None or list(map(str.lower, row.cells)) == list(map(str.lower, header.cells)):
        return
    agrees = _agreement(row, shapes)
    has_units = any(fits(_BRACKETED_UNIT, cell) for cell in row.cells)
    has_units |= not "".join(row.cells).strip("-")  # a dash stands for "no unit"
    if not any(agrees) and (len(agrees) > 1 or (shapes and has_units)):
        raise UserError(
            f"{place} {row.line} looks like units or a second row of names, unless the line above "
            "it is a title. Keep one row of column names above the data."
        )


def _no_header(row: Row, place: str) -> UserError:
    message = f"{place} {row.line} holds data, but no header names the columns. Add one above it."
    if with_unit := next((cell for cell in row.cells if _shape(cell) == "quantity"), None):
        message += f"\nAlso take the units out of cells such as {with_unit!r}."
    return UserError(message)
