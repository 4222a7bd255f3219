"""From a path to named columns, with every failure put in a user's terms."""

import zipfile
from collections import Counter
from pathlib import Path

import pyarrow as pa

from smidgen_host.errors import UserError

from . import arrow
from .cells import Cells, CellStore
from .formats import open_source
from .formats.header import FILLER
from .spelling import fits

_TOTAL = "(grand |sub)?totals?:?|sum:?"


def load_columns(path: Path) -> list[Cells]:
    names, store = _read(path)
    if not store.starts[-1]:
        raise UserError(f"{path} has a header but no rows of data.")
    columns = [Cells(store, at, name or f"column {at + 1}") for at, name in enumerate(names)]
    columns = [column for column in columns if names[column.position] or not _is_blank(column)]
    if not columns:
        raise UserError(f"{path} has no columns.")
    name, count = Counter(column.name for column in columns).most_common(1)[0]
    if count > 1:
        raise UserError(f"{path} has {count} columns named {name!r}. Give each its own name.")
    if not path.suffix.lower() in (".parquet", ".pq", ".npy"):
        _refuse_total_row(columns)
    return columns


def is_unnamed(name: str) -> bool:
    """Whether a name only stands in for an empty header cell, here or in pandas."""
    return fits("(column|unnamed:) [0-9]+", name) and not name.startswith(("C", "u"))


def _read(path: Path) -> tuple[list[str], CellStore]:
    if not path.is_file():
        problem = "is not a regular file" if path.exists() else "does not exist"
        raise UserError(f"{path} {problem}. Give the path of a table.")
    try:
        if not path.stat().st_size:
            raise UserError(f"{path} is empty. It needs a header and rows of data.")
        source = open_source(path)
        return source.names, CellStore(source)
    except UserError:
        raise
    except (
        OSError,
        ValueError,
        KeyError,
        SyntaxError,
        zipfile.BadZipFile,
        pa.ArrowException,
    ) as error:
        if isinstance(error, UnicodeError) or "invalid UTF8" in str(error):
            raise UserError(f"{path} is not UTF-8 text. Save it as CSV in UTF-8.") from error
        if "straddl" in str(error):
            raise UserError(
                f'{path} has a row of over a megabyte. Look for a quote (") that is never closed.'
            ) from error
        cause = str(error).partition("\n")[0]
        raise UserError(f"{path} cannot be read: {cause}") from error


def _is_blank(column: Cells) -> bool:
    return all(arrow.fit(f"[{FILLER}]*", arrow.to_text(cells)).all() for cells in column)


def _refuse_total_row(columns: list[Cells]) -> None:
    """A last row that starts with Total, unless that is an ordinary value of its column."""
    last = len(columns[0]) - 1
    for column in columns:
        text = column.store.cell(last, column.position)
        if (
            fits(_TOTAL, text)
            and last
            and sum(arrow.fit(_TOTAL, cells).sum() for cells in column) == 1
        ):
            raise UserError(f"{column.describe(last)} marks a row of totals. Delete that row.")
        if text and not fits("[-+0-9.,]+", text):
            return
