"""Dates and times of day as seconds since 1970, or since midnight."""

import datetime
import itertools
import re

import numpy as np
import pyarrow as pa

from smidgen_host.errors import UserError

from . import arrow
from .cells import Cells
from .spelling import CLOCK, DAY, MISSING_NUMBER, MOMENT

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_SAMPLE_CELLS = 1_000
_YEAR_LAST = r"(.*[ ,])?\d\d?[-/]\d\d?[-/].*"
_DOTTED_DAY = r"(0[1-9]|[12]\d|3[01])\.(0[1-9]|1[0-2])\.\d\d"
_CLOCK_FIELDS = (
    r"(?P<hour>\d+)[:.](?P<minute>\d+)(?:[:.](?P<second>\d+(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r"[a-z ]*(?:(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?"
)


def holds_moments(column: Cells) -> bool:
    """Whether most of the column's first values are dates or times."""
    values = _first_values(column)
    return 2 * int(arrow.fit(MOMENT, values).sum()) > len(values)


def _first_values(column: Cells) -> pa.Array:
    for cells in itertools.takewhile(arrow.is_text, column):
        if len(values := arrow.select(cells, ~_is_missing(cells))):
            return values[:_SAMPLE_CELLS]
    return arrow.from_texts([])


def _is_missing(cells: pa.Array) -> np.ndarray:
    return arrow.among(arrow.compute.utf8_lower(cells), (*MISSING_NUMBER, "nat"))


def read_moments(column: Cells, order_only: bool = False) -> np.ndarray:
    """Seconds as float64, NaN for missing.

    03/04/2024 is read the one way that fits the whole column. If both ways fit, it is an error,
    unless `order_only` and they put the rows in the same order.
    """
    values = _first_values(column)
    has_days = _has_days(values)
    seconds, bad_row = other, other_bad_row = _read(column, has_days, day_first=True)
    if arrow.fit(_YEAR_LAST, values).any():
        other, other_bad_row = _read(column, has_days, day_first=False)

    if bad_row is not None and other_bad_row is not None:
        raise UserError(
            f"{column.describe(max(bad_row, other_bad_row))} is not a date or time like those "
            "around it. Write it as 2024-01-31 18:00:00."
        )
    if bad_row is not None or other_bad_row is not None:
        return seconds if bad_row is None else other
    differs = (seconds != other) & ~np.isnan(seconds)
    if differs.any() and not (order_only and _same_order(seconds, other)):
        raise UserError(
            f"{column.describe(int(differs.argmax()))} could have the day or the month first. "
            "Write dates as 2024-01-31."
        )
    return seconds


def _has_days(values: pa.Array) -> bool:
    """False for bare times of day. Values such as 18.03.24 are days if they all can be."""
    return not arrow.fit(CLOCK, values).all() or bool(arrow.fit(_DOTTED_DAY, values).all())


def _same_order(first: np.ndarray, second: np.ndarray) -> bool:
    return np.array_equal(np.argsort(first, kind="stable"), np.argsort(second, kind="stable"))


def _read(column: Cells, has_days: bool, day_first: bool) -> tuple[np.ndarray, int | None]:
    """The seconds, or the first row that cannot be read this way."""
    seconds = np.empty(len(column))
    for start, cells in column.numbered():
        values = _parse(arrow.compute.utf8_lower(cells), has_days, day_first)
        bad = np.isnan(values) & ~_is_missing(cells)
        if bad.any():
            return seconds, start + int(bad.argmax())
        seconds[start : start + len(cells)] = values
    return seconds, None


def _parse(cells: pa.Array, has_days: bool, day_first: bool) -> np.ndarray:
    if not has_days:
        return np.where(arrow.fit(CLOCK, cells), _clock_seconds(cells), np.nan)
    pattern = rf"^(?:(?P<before>{CLOCK})[, ]+)??(?P<day>{DAY})(?:[t_, ]+(?P<after>{CLOCK}))?$"
    parts = _extract(cells, pattern)
    days, positions = arrow.distinct(parts["day"])
    midnights = np.array([_midnight(day, day_first) for day in days.to_pylist()])
    return midnights[positions] + _clock_seconds(parts["before"]) + _clock_seconds(parts["after"])


def _extract(cells: pa.Array, pattern: str) -> dict[str, pa.Array]:
    found = arrow.compute.extract_regex(cells, pattern)
    return dict(zip(found.type.names, map(arrow.to_text, found.flatten()), strict=True))


def _clock_seconds(clocks: pa.Array) -> np.ndarray:
    """Seconds from midnight UTC; 0 where there is no clock."""
    clocks, positions = arrow.distinct(clocks)
    fields = _extract(arrow.compute.replace_substring(clocks, ",", "."), _CLOCK_FIELDS)
    hour, minute, second, zone_hour, zone_minute = (
        arrow.to_floats(arrow.compute.utf8_lpad(fields[name], 1, "0"))
        for name in ("hour", "minute", "second", "zone_hour", "zone_minute")
    )
    is_pm = arrow.among(fields["half"], ["pm"])
    hour = np.where(arrow.among(fields["half"], [""]), hour, hour % 12 + 12 * is_pm)
    zone = np.where(arrow.among(fields["sign"], ["-"]), -1, 1) * (zone_hour * 60 + zone_minute)
    seconds = (hour * 60 + minute - zone) * 60 + second
    return np.where((minute < 60) & (second < 61), seconds, np.nan)[positions]


def _midnight(text: str, day_first: bool) -> float:
    """Of a day that fits DAY, or NaN if the calendar has no such day."""
    fields = re.findall(r"\d+", text)
    month = next((number for number, name in enumerate(_MONTHS, start=1) if name in text), None)
    try:
        if month:
            day, year = fields
        elif len(fields[0]) == 4:
            year, month, day = [*fields, "1"][:3]
        elif day_first or "." in text:
            day, month, year = fields
        else:
            month, day, year = fields
        century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
        date = datetime.datetime(century + int(year), int(month), int(day), tzinfo=datetime.UTC)
    except (ValueError, IndexError):
        return np.nan
    return date.timestamp()
