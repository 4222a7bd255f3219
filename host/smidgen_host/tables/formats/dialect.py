"""Which character separates a text file's cells, judged from its first lines."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..spelling import NUMBER, fits
from .header import Row

# Ties go to the earlier one: a comma is the likeliest to occur inside cells.
SEPARATORS = "\t;|,"
CODE_FENCE = "```"


@dataclass(frozen=True)
class Dialect:
    separator: str
    width: int
    rows: list[Row]  # those that are not empty

    @property
    def regular_rows(self) -> int:
        """How many rows split into the usual number of cells."""
        return sum(len(row.cells) == self.width for row in self.rows) if self.width > 1 else 0


def split_lines(lines: Sequence[str], separator: str) -> list[Row]:
    """The rows that are not empty, each with the line on which it ends."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = (Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [row for row in rows if row.filled and not row.cells[0].startswith(CODE_FENCE)]


def find_dialect(lines: Sequence[str]) -> Dialect:
    dialects = [_try(lines, separator) for separator in SEPARATORS]
    best = max(dialects, key=lambda dialect: dialect.regular_rows)
    if best.regular_rows and not _splits_decimals(best):
        return best
    spaced = _try(lines, " ")
    if spaced.regular_rows > 1 and sum(fits(NUMBER, cell) for cell in spaced.rows[-1].cells) > 1:
        return spaced
    return dialects[0]  # a single column


def _try(lines: Sequence[str], separator: str) -> Dialect:
    rows = split_lines(lines, separator)
    counts = Counter(len(row.cells) for row in rows)
    # By cells rather than rows, so that many short notes do not outvote a short table.
    width = max(counts, key=lambda width: width * counts[width], default=1)
    return Dialect(separator, width, rows)


def _splits_decimals(dialect: Dialect) -> bool:
    """Whether this is one named column of numbers with decimal commas."""
    if dialect.separator != "," or dialect.width != 2 or len(dialect.rows[0].cells) != 1:
        return False
    return all(fits(NUMBER, ",".join(row.cells)) for row in dialect.rows[1:])
