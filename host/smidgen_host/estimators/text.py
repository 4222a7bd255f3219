"""Columns of text, categories or mixed objects, read by the rules for the cells of a file."""

import datetime
import warnings
from collections import Counter
from typing import Any

import numpy as np

from smidgen_host.errors import UserError
from smidgen_host.tables.categories import NO_CODE, Coder, by_frequency, merge_spellings
from smidgen_host.tables.columns import Column
from smidgen_host.tables.inputs import MAX_CATEGORIES, hardly_repeat
from smidgen_host.tables.spelling import MISSING_NUMBER, MOMENT, QUANTITY, fits, key_of

_MISSING_OBJECTS = ("None", "nan", "<NA>", "NaT")
_TIMES = (datetime.date, datetime.time, datetime.timedelta, np.datetime64, np.timedelta64)
_TRUTHS: dict[float | None, str] = {0: "False", 1: "True"}
_KINDS_OF_CATEGORY = ("categor", "enum")


def describe_text(name: str, series: Any, declared: bool) -> Column:
    texts, positions = _distinct(name, series)
    spellings: Counter[str] = Counter()
    for text, rows in zip(texts, np.bincount(positions, minlength=len(texts)), strict=True):
        spellings[text] += int(rows)
    spellings = +spellings
    declared = declared or str(series.dtype).lower().startswith(_KINDS_OF_CATEGORY)
    if not declared and _mostly_readings(spellings):
        return Column(name)  # so that `encode_text` refuses a stray word among them
    counts = merge_spellings(spellings)
    if not declared and all(fits(MOMENT, text) for text in counts):
        raise _time_error(name)
    if len(counts) > MAX_CATEGORIES:
        raise UserError(
            f"Column {name!r} has over {MAX_CATEGORIES:,} different values, too many for "
            "categories. Drop it, or group its values."
        )
    if not declared and hardly_repeat(counts):
        warnings.warn(f"Column {name!r} looks like an identifier or free text.", stacklevel=2)
    return Column(name, by_frequency(counts))


def encode_text(column: Column, series: Any) -> np.ndarray:
    texts, positions = _distinct(column.name, series)
    if column.categories is not None:
        if set(column.categories) <= set(_TRUTHS.values()):  # which an array holds as 0 and 1
            texts = [_TRUTHS.get(_number(text), text) for text in texts]
        codes = Coder(column.categories).codes(texts)
        return np.where(codes == NO_CODE, np.nan, codes).astype(np.float32)[positions]
    numbers = [_number(text) for text in texts]
    if None in numbers:
        raise UserError(
            f"Column {column.name!r} holds numbers, but also {texts[numbers.index(None)]!r}. "
            "Replace that with a number or NaN, or list the column in `categorical`."
        )
    return np.array(numbers)[positions]


def _distinct(name: str, series: Any) -> tuple[list[str], np.ndarray]:
    """The different values as text, "" for missing, and each row's position among them."""
    if getattr(series.dtype, "kind", "O") in "mM":
        raise _time_error(name)
    if hasattr(series, "factorize"):
        positions, values = series.factorize(use_na_sentinel=False)
    elif (array := np.asarray(series)).dtype != object:
        values, positions = np.unique(array, return_inverse=True)
    else:
        values = {}
        cells = (values.setdefault(_text(name, cell), len(values)) for cell in array)
        positions = np.fromiter(cells, np.intp, len(array))
    return [_text(name, value) for value in values], positions


def _text(name: str, value: Any) -> str:
    if isinstance(value, str | bytes):
        return value.strip() if isinstance(value, str) else value.decode().strip()
    if isinstance(value, _TIMES):
        raise _time_error(name)
    if str(value) in _MISSING_OBJECTS:
        return ""
    float(value)  # which refuses lists, dictionaries and the like
    return str(value)


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return np.nan if key_of(text) in MISSING_NUMBER else None


def _mostly_readings(spellings: Counter[str]) -> bool:
    balance = 0
    for text, rows in spellings.items():
        number = _number(text)
        if number is None:
            balance += rows if fits(QUANTITY, text) else -rows
        elif number == number:
            balance += rows
    return balance >= 0


def _time_error(name: str) -> UserError:
    return UserError(
        f"Column {name!r} holds dates or times, which a model would learn by heart. "
        "Drop it, or turn it into numbers such as the hour of the day."
    )
