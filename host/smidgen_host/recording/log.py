"""The CSV file that recordings are added to."""

import csv
import os
from collections.abc import Sequence
from pathlib import Path

from smidgen_host.cli.answers import cell
from smidgen_host.errors import UserError
from smidgen_host.recording.samples import Sample, is_number
from smidgen_host.wording import plain

LABEL = "label"
RECORDING = "recording_id"  # a name that keeps it from becoming an input


class Log:
    """Only ever appends, and writes each row at once, so that an interruption loses nothing."""

    def __init__(self, path: Path, label: str | None) -> None:
        self.path, self.rows = path, 0
        self._header: list[str] = []
        self.recording = 1
        self._lead = ""
        if path.is_file() and path.stat().st_size:
            self._read_existing()
        self._added = {} if label is None else {LABEL: label}
        self._added[RECORDING] = str(self.recording)

    def start(self, names: Sequence[str] | None, first: Sample) -> None:
        """Settle the columns. Fields that nobody named are the file's own, or x1, x2 and so on."""
        if names is None:
            kept = [name for name in self._header if name not in self._added]
            names = _default_names(first)
            # A reading must not land among the labels because --label was forgotten.
            if len(kept) == len(names) and (LABEL in names or LABEL not in kept):
                names = kept
        header = [*names, *self._added]
        if len(set(header)) < len(header):
            raise UserError(
                f"Two columns would have one name: {plain(', '.join(header))}. "
                "Change --columns, or leave out --label if the board prints labels."
            )
        if not self._header:
            self._write(header)
        elif _line(header) != _line(self._header):
            raise UserError(
                f"{self.path} has the columns {plain(', '.join(self._header))}, but this recording "
                f"has {plain(', '.join(header))}. Check --label and --columns, or use another file."
            )

    def add(self, sample: Sample) -> None:
        self._write([*sample.values, *self._added.values()])
        self.rows += 1

    def _write(self, cells: Sequence[str]) -> None:
        try:
            with self.path.open("a", encoding="utf-8", newline="") as file:
                file.write(self._lead + _line(cells))
        except OSError as error:
            raise UserError(f"Cannot write {self.path}: {error.strerror}.") from error
        self._lead = ""

    def _read_existing(self) -> None:
        try:
            with self.path.open(encoding="utf-8-sig", newline="") as file:
                rows = csv.reader(file)
                self._header = next(rows, [])
                at = self._header.index(RECORDING)
                self.recording += max((int(row[at]) for row in rows if any(row)), default=0)
            with self.path.open("rb") as file:
                file.seek(-1, os.SEEK_END)
                self._lead = "" if file.read() == b"\n" else "\n"
        except OSError as error:
            raise UserError(f"Cannot read {self.path}: {error.strerror}.") from error
        except (ValueError, IndexError, csv.Error) as error:
            raise UserError(
                f"{self.path} exists, and is not a log with a {RECORDING} in every row. "
                "Choose another file."
            ) from error


def _default_names(sample: Sample) -> list[str]:
    names = [f"x{number}" for number in range(1, len(sample.values) + 1)]
    words = [at for at, value in enumerate(sample.values) if not is_number(value)]
    if words := [at for at in words if ":" not in sample.values[at]]:  # a clock is no label
        names[words[-1]] = LABEL
    return names


def _line(cells: Sequence[str]) -> str:
    return ",".join(text if is_number(text) else cell(plain(text)) for text in cells) + "\n"
