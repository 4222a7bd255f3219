"""From a path to named columns, with every failure put in a user's terms."""

import csv
import zipfile
import zlib
from collections import Counter
from pathlib import Path

import pyarrow as pa

from smidgen_host.errors import UserError

from . import arrow
from .cells import Cells, CellStore
from .formats import open_source
from .formats.header import FILLER
from .spelling import fits

_TOTAL = "(grand |sub)?totals?:?|(sum|average):?"
# What the libraries raise for a damaged file. A workbook's broken XML is a SyntaxError.
_READ_ERRORS = (
    *(OSError, EOFError, ValueError, KeyError, SyntaxError),
    *(csv.Error, zipfile.BadZipFile, zlib.error, pa.ArrowException),
)


def load_columns(path: Path) -> list[Cells]:
    names, store = _read(path)
    if not store.starts[-1]:
        raise UserError(f"{path} has a header but no rows of data.")
    columns = [Cells(store, position, name) for position, name in enumerate(names)]
    columns = [column for column in columns if column.header or not _is_blank(column)]
    if not columns:
        raise UserError(f"{path} has no columns.")
    name, count = Counter(column.name for column in columns).most_common(1)[0]
    if count > 1:
        raise UserError(f"{path} has {count} columns named {name!r}. Give each its own name.")
    _refuse_total_row(columns)
    pa.default_memory_pool().release_unused()  # the parser's buffers, which training can use
    return columns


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
    except _READ_ERRORS as error:
        raise UserError(f"{path} {_explain(error)}") from error


def _explain(error: Exception) -> str:
    cause = str(error).partition("\n")[0]
    if isinstance(error, UnicodeError) or "invalid UTF8" in cause:
        return "is not UTF-8 text. Save it as CSV in UTF-8."
    if isinstance(error, csv.Error) or "straddl" in cause:
        return 'has a cell or row too long to read. Look for a quote (") that is never closed.'
    return f"cannot be read: {cause}"


def _is_blank(column: Cells) -> bool:
    return all(arrow.fit(f"[{FILLER}]*", arrow.to_text(cells)).all() for cells in column)


def _refuse_total_row(columns: list[Cells]) -> None:
    """A last row that starts with Total, unless that is an ordinary value of its column."""
    last = len(columns[0]) - 1
    for column in columns:
        text = column.store.cell(last, column.position)
        if last and fits(_TOTAL, text):
            if sum(arrow.fit(_TOTAL, cells).sum() for cells in column) == 1:
                raise UserError(f"{column.describe(last)} marks a row of totals. Delete that row.")
            return
        if text and not fits("[-+0-9.,]+", text):
            return
