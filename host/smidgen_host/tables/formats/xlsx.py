"""Excel workbooks. Arrow has no reader for them, so openpyxl supplies the rows."""

import itertools
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl

from smidgen_host.errors import UserError

from .. import arrow
from ..cells import Batch, Source
from .header import SAMPLE_ROWS, Row, find_header
from .sheet import sheet_source

BATCH_ROWS = 5_000


def open_xlsx(path: Path) -> Source:
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    try:
        sheet, header = _find_table(book, path)
    except UserError:
        book.close()
        raise
    place = f"{path}, sheet {sheet.title!r}, row"
    return sheet_source(header, _batches(book, sheet, header), place)


def _find_table(book: openpyxl.Workbook, path: Path) -> tuple[Any, Row]:
    """The first visible sheet with more than a column of notes, and its header."""
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    samples = {sheet: list(itertools.islice(_rows(sheet), SAMPLE_ROWS)) for sheet in visible}
    used = [sheet for sheet in visible if samples[sheet]]
    if not used:
        raise UserError(f"{path} is empty. It needs a header and rows of data.")
    sheet = next(
        (sheet for sheet in used if any(row.filled > 1 for row in samples[sheet])), used[0]
    )
    header = find_header(samples[sheet], f"{path}, sheet {sheet.title!r}, row")
    for other in used:
        if other is not sheet and any(row.cells == header.cells for row in samples[other]):
            raise UserError(
                f"{path}: sheets {sheet.title!r} and {other.title!r} have the same columns. "
                "Join them into one sheet, or save the one to read as a file of its own."
            )
    return sheet, header


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some writers record a wrong size, which would cut rows off
    for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        row = Row(line, ["" if value is None else str(value).strip() for value in values])
        if row.filled:
            yield row


def _batches(book: openpyxl.Workbook, sheet: Any, header: Row) -> Iterator[Batch]:
    body = (row for row in _rows(sheet) if row.line > header.line)
    try:
        while rows := list(itertools.islice(body, BATCH_ROWS)):
            # With the header on top, rows that all stop short still give every column.
            columns = itertools.zip_longest(*(row.cells for row in [header, *rows]), fillvalue="")
            lines = np.array([row.line for row in rows])
            yield Batch([arrow.from_texts(cells[1:]) for cells in columns], lines)
    finally:
        book.close()
