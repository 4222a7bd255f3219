"""CSV, TSV and their relatives, plain or compressed, streamed through Arrow's parser."""

import io
import itertools
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from smidgen_host.errors import UserError

from .. import arrow
from ..cells import Batch, Source
from .dialect import Dialect, find_dialect, split_lines
from .header import SAMPLE_ROWS, Row, find_header
from .sheet import sheet_source

BLOCK_BYTES = 1 << 20  # Arrow reads up to 32 blocks ahead, so this sets its memory
BLOCKS_PER_BATCH = 6
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}


def open_delimited(path: Path) -> Source:
    with io.TextIOWrapper(_open(path), encoding="utf-8-sig") as text:
        lines = list(itertools.islice(text, SAMPLE_ROWS))
    place = f"{path}, line"
    dialect = find_dialect(lines)
    if not dialect.rows:
        raise UserError(f"{path} is empty. It needs a header and rows of data.")
    header = find_header(dialect.rows, place)
    if not any(header.cells[dialect.width :]):
        header = Row(header.line, header.cells[: dialect.width])
    has_body = len(lines) > header.line
    return sheet_source(header, _Parser(path, dialect, header) if has_body else [], place)


def _open(path: Path) -> pa.NativeFile:
    return pa.input_stream(path, compression=_COMPRESSIONS.get(path.suffix.lower()))


class _Parser:
    """The rows under the header, each with the line on which it starts.

    Arrow counts records, empty ones too. A line is a record plus the line breaks inside the
    quoted cells above it.
    """

    def __init__(self, path: Path, dialect: Dialect, header: Row) -> None:
        self._path = path
        self._separator = dialect.separator
        self._width = max(dialect.width, len(header.cells))
        self._header = header
        self._next_record = header.line + 1
        self._quoted_breaks = 0
        self._ragged: deque[tuple[int, str]] = deque()

    def __iter__(self) -> Iterator[Batch]:
        names = [str(position) for position in range(self._width)]
        reading = pyarrow.csv.ReadOptions(
            column_names=names,
            skip_rows=self._header.line,
            block_size=BLOCK_BYTES,
            use_threads=False,  # with threads, Arrow does not number the rows it rejects
        )
        parsing = pyarrow.csv.ParseOptions(
            delimiter=self._separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=self._set_aside,
        )
        as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
        with _open(self._path) as file:
            reader = pyarrow.csv.open_csv(file, reading, parsing, as_text)
            while blocks := list(itertools.islice(reader, BLOCKS_PER_BATCH)):
                yield self._batch(pa.concat_batches(blocks).columns)
        yield self._batch([arrow.from_texts([])] * self._width)  # ragged rows at the very end

    def _set_aside(self, row: pyarrow.csv.InvalidRow) -> str:
        self._ragged.append((row.number, row.text))
        return "skip"

    def _batch(self, columns: list[pa.Array]) -> Batch:
        columns = [_trim(cells) for cells in columns]
        count = len(columns[0])
        ragged: dict[int, list[str]] = {}
        while self._ragged and self._ragged[0][0] <= self._next_record + count:
            record, text = self._ragged.popleft()
            rows = split_lines([text], self._separator)
            ragged[record - self._next_record] = rows[0].cells if rows else [""] * self._width
            count += 1
        if ragged:
            columns = _put_back(columns, ragged)

        breaks = _line_breaks(columns)
        lines = self._next_record + self._quoted_breaks + np.arange(count)
        lines += np.cumsum(breaks) - breaks
        self._next_record += count
        self._quoted_breaks += int(breaks.sum())

        for row in np.flatnonzero(breaks):
            self._refuse_swallowed_rows([cells[row].as_py() for cells in columns], lines[row])
        for row, cells in ragged.items():
            self._refuse_wrong_width(cells, lines[row])
        return Batch(columns, lines)

    def _refuse_wrong_width(self, cells: list[str], line: int) -> None:
        """Only empty cells may be added, and only unnamed ones left off."""
        named = max(at for at, name in enumerate(self._header.cells, start=1) if name)
        if len(cells) < named or any(cells[self._width :]):
            raise UserError(
                f"{self._path}, line {line} has {len(cells)} cell{'s' * (len(cells) > 1)}, but "
                f"the header names {named}. Mend or delete that line."
            )

    def _refuse_swallowed_rows(self, cells: list[str], line: int) -> None:
        """A note may span lines, but one that splits like the table's rows has a stray quote."""
        for position, cell in enumerate(cells):
            counts = [text.count(self._separator) for text in cell.splitlines() if text.strip()]
            if len(counts) < 2:
                continue
            ends_row = counts[0] >= self._width - 1 - position and counts[1] >= position
            if ends_row or (len(counts) > 2 and set(counts[1:-1]) == {self._width - 1}):
                raise UserError(
                    f'{self._path}, line {line} opens a quote (") that runs over the rows below '
                    "it. Close or remove the quote."
                )


def _trim(cells: pa.Array) -> pa.Array:
    if arrow.may_contain(cells, b'"'):
        # Arrow takes a quote that follows a space for part of the cell.
        cells = arrow.compute.replace_substring_regex(cells, r'^ +"(.*)" *$', r"\1")
    return arrow.compute.utf8_trim(cells, " \t\u00a0\u2009\u202f\u3000")


def _put_back(columns: list[pa.Array], ragged: dict[int, list[str]]) -> list[pa.Array]:
    """The columns with the rows that Arrow rejected in their places again, padded or cut."""
    is_ragged = np.zeros(len(columns[0]) + len(ragged), bool)
    is_ragged[list(ragged)] = True
    order = arrow.from_numpy(np.argsort(np.argsort(is_ragged, kind="stable")))
    merged = []
    for at, cells in enumerate(columns):
        added = arrow.from_texts([row[at] if at < len(row) else "" for row in ragged.values()])
        merged.append(pa.concat_arrays([cells, added]).take(order))
    return merged


def _line_breaks(columns: list[pa.Array]) -> np.ndarray:
    breaks = np.zeros(len(columns[0]), np.int64)
    for cells in columns:
        if arrow.may_contain(cells, b"\r\n"):
            breaks += arrow.to_numpy(arrow.compute.count_substring_regex(cells, r"\r\n|\r|\n"))
    return breaks
