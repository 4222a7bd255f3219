"""Finding the column names among a sheet's first rows, below any titles and notes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from smidgen_host.errors import UserError

from ..spelling import MISSING_NUMBER, MOMENT, NUMBER, QUANTITY, fits

SAMPLE_ROWS = 200
FILLER = ",; \t"  # what exports leave in cells that hold nothing
_TYPICAL_ROWS = 20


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
    shapes = _column_shapes(typical) if len(rows) > 1 else _lone_row_shapes(rows[0])
    least_filled = min(row.filled for row in typical)
    is_data = (row.filled >= least_filled and _is_data(row, shapes, rows) for row in rows)
    first_data = next((index for index, found in enumerate(is_data) if found), None)
    above = rows[:first_data]
    # The header may leave an index column unnamed, but a title fills far less than the data.
    if not above or 2 * max(row.filled for row in above) < least_filled + (least_filled == 2):
        if not (above and above[-1].cells[0] == ""):
            raise _no_header(rows[len(above)], place)

    fullest = max(row.filled for row in above)
    header, *others = [row for row in above if row.filled == fullest]
    if first_data is not None:
        # Notes as wide as the table are told from the header by the empty line below them.
        lines = {row.line for row in above}
        header = next((row for row in reversed(others) if row.line - 1 not in lines), header)
        _refuse_second_header(header, above, shapes, place)
    return header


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


def _is_data(row: Row, shapes: dict[int, str], rows: Sequence[Row]) -> bool:
    agrees = _agreement(row, shapes)
    return 2 * sum(agrees) > len(agrees) and not (row is rows[0] and _has_numbers_for_names(rows))


def _has_numbers_for_names(rows: Sequence[Row]) -> bool:
    """As pandas writes 0,1,2 and a spectrometer 400,410,420,label."""
    first, *rest = rows
    numbers = [int(cell) for cell in first.cells if fits("[0-9]{1,9}", cell)]
    if len(numbers) < 3 or numbers != sorted(set(numbers)):
        return False
    words = [(at, cell) for at, cell in enumerate(first.cells) if _shape(cell) == "word"]
    recurs = any(row.cells[at : at + 1] == [cell] for at, cell in words for row in rest)
    counts_from_zero = numbers == list(range(len(numbers)))
    return not recurs and (counts_from_zero or (bool(words) and len(numbers) >= 8))


def _refuse_second_header(
    header: Row, above: Sequence[Row], shapes: dict[int, str], place: str
) -> None:
    for row in above:
        agrees = _agreement(row, shapes)
        repeats = [cell.lower() for cell in row.cells] == [cell.lower() for cell in header.cells]
        if row.line > header.line and len(agrees) > 1 and not any(agrees) and not repeats:
            raise UserError(
                f"{place} {row.line} looks like units or a second row of names. "
                "Keep one row of column names above the data."
            )


def _no_header(row: Row, place: str) -> UserError:
    message = f"{place} {row.line} holds data, but no header names the columns. Add one above it."
    if with_unit := next((cell for cell in row.cells if _shape(cell) == "quantity"), None):
        message += f"\nAlso take the units out of cells such as {with_unit!r}."
    return UserError(message)
