"""What CSV and xlsx share: rows that hold no data, and columns that hold nothing."""

from collections.abc import Iterable, Iterator

import numpy as np

from smidgen_host.errors import UserError

from .. import arrow
from ..cells import Batch, Source
from .header import FILLER, Row


def sheet_source(header: Row, batches: Iterable[Batch], place: str) -> Source:
    """The table under `header`, without its empty rows and repeats of the header."""
    names = [cell if cell.strip(FILLER) else "" for cell in header.cells]
    return Source(names, _data_rows(names, batches, place), place)


def _data_rows(names: list[str], batches: Iterable[Batch], place: str) -> Iterator[Batch]:
    for batch in batches:
        _refuse_cells_past_header(batch, len(names), place)
        batch = Batch(batch.columns[: len(names)], batch.lines)
        yield batch.select(~(_empty_rows(batch, names) | _header_rows(batch, names)))


def _refuse_cells_past_header(batch: Batch, width: int, place: str) -> None:
    for position, cells in enumerate(batch.columns[width:], start=width + 1):
        filled = ~arrow.fit(f"[{FILLER}]*", cells)
        if filled.any():
            raise UserError(
                f"{place} {batch.lines[filled.argmax()]} has a value in column {position}, but "
                f"the header names {width}. Name every column, and quote cells that hold commas."
            )


def _empty_rows(batch: Batch, names: list[str]) -> np.ndarray:
    empty = np.ones(len(batch.lines), bool)
    for name, cells in zip(names, batch.columns, strict=True):
        empty &= arrow.among(cells, [""]) if name else arrow.fit(f"[{FILLER}]*", cells)
        if not empty.any():
            break
    return empty


def _header_rows(batch: Batch, names: list[str]) -> np.ndarray:
    """A logger prints its header at each restart, and joined files each bring their own."""
    if all(name.isdigit() for name in names if name):
        return np.zeros(len(batch.lines), bool)  # a data row could read the same
    repeats = np.ones(len(batch.lines), bool)
    for name, cells in zip(names, batch.columns, strict=True):
        if name and repeats.any():
            spelled = arrow.compute.utf8_lower(cells)
            repeats &= arrow.among(spelled, [name.lower(), "\ufeff" + name.lower()])
    return repeats
