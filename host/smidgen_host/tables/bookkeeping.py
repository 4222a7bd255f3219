"""Telling counters, clocks and identifiers from measurements.

A sensor can rise steadily and a file can be sorted by any column, so order alone proves nothing.
Only row numbers and Unix times are known by their values; the rest need a telling name too.
"""

import re

from .survey import Survey

_ID_WORDS = {"id", "uid", "udi", "uuid", "guid"}
_ID_NAMES = {"serial", "serialno", "serialnumber", "identifier"}
_NUMBERING_WORDS = {"n", "no", "nr", "num", "number"}
_COUNTER_WORDS = _NUMBERING_WORDS | {
    *("i", "idx", "index", "row", "line", "record", "entry", "sample", "frame", "packet"),
    *("seq", "sequence", "counter"),
}
_STAMP_WORDS = {"timestamp", "datetime", "millis", "micros", "unixtime"}
_CLOCK_WORDS = {"time", "date", "ts", "epoch", "uptime", "elapsed", "clock", "tick", "ticks"}
_TIME_UNITS = {
    *("t", "s", "ms", "us", "ns", "sec", "secs", "seconds", "milliseconds", "microseconds"),
    *("min", "minutes", "h", "hours", "unix", "utc", "stamp"),
}
_UNIX_SECONDS = (1.2e9, 2.2e9)  # 2008 to 2039
_DAY_NUMBERS = ((25_000, 60_000), (1900_01_01, 2100_01_01))  # a spreadsheet's, and YYYYMMDD
_TELLING_ROWS = 10
_UNMISTAKABLE_ROWS = 1_000


def _words(name: str) -> list[str]:
    """deviceID, device_id and "Device Id" all give device, id."""
    return re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_named_as_identifier(name: str) -> bool:
    words = _words(name)
    return bool(_ID_WORDS.intersection(words[:1] + words[-1:])) or "".join(words) in _ID_NAMES


def bookkeeping_reason(name: str, survey: Survey) -> str | None:
    """Why a numeric column is not a measurement, or None if it may be one."""
    if survey.low == survey.high:
        return None
    words = set(_words(name))
    if "date" in words and any(_within(survey, *span) for span in _DAY_NUMBERS):
        return "a date or time"
    if _is_timestamp(words, survey):
        return "a timestamp"
    if survey.whole and _is_counter(words, survey):
        return "a row counter"
    # A motor's d-axis current is called id too, but is not made of whole numbers from 0 up.
    if survey.whole and survey.low >= 0 and is_named_as_identifier(name):
        return "an identifier"
    return None


def _within(survey: Survey, low: float, high: float) -> bool:
    return low <= survey.low and survey.high <= high


def _runs_forward(survey: Survey) -> bool:
    """Allowing for the odd restart."""
    return survey.rises >= 10 * survey.falls


def _ticks_evenly(survey: Survey) -> bool:
    return survey.numbers >= _TELLING_ROWS and 0 < survey.largest_step < 1.5 * survey.smallest_step


def _is_timestamp(words: set[str], survey: Survey) -> bool:
    low, high = _UNIX_SECONDS
    if any(_within(survey, low * scale, high * scale) for scale in (1, 1e3, 1e6, 1e9)):
        named = words & (_STAMP_WORDS | _CLOCK_WORDS | _TIME_UNITS | {"at", "created", "when"})
        return bool(named) or (survey.numbers >= _TELLING_ROWS and _runs_forward(survey))
    subject = words - _TIME_UNITS
    if "timestamp" in words or (subject and subject <= _STAMP_WORDS):
        return True
    if words == {"t"}:  # as often a temperature, which would not start from nothing
        counts_millis = survey.whole and survey.high > 10_000 and _runs_forward(survey)
        return counts_millis or (_ticks_evenly(survey) and survey.low <= survey.largest_step)
    if subject <= _CLOCK_WORDS and (subject or words & {"t", "ms"}) and words != {"t", "min"}:
        return _runs_forward(survey)
    # "hours" or "response_time" rises too in a file sorted by it, but not at an even pace.
    named = words & (_STAMP_WORDS | _CLOCK_WORDS) or (not subject and len("".join(words)) > 3)
    return bool(named) and _ticks_evenly(survey)


def _is_counter(words: set[str], survey: Survey) -> bool:
    span, steps = survey.high - survey.low, survey.numbers - 1
    if words <= _COUNTER_WORDS and survey.rises >= 0.9 * steps and span <= 2 * steps:
        return True  # with gaps or restarts
    if survey.repeats or span != steps:
        return False
    if words & _COUNTER_WORDS or survey.numbers >= _UNMISTAKABLE_ROWS:
        return True
    return survey.low in (0, 1) and survey.numbers >= 2 * _TELLING_ROWS
