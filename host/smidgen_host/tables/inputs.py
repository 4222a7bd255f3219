"""Deciding whether a column is an input, and whether as numbers or as categories."""

from collections import Counter

from smidgen_host.errors import UserError

from . import arrow
from .bookkeeping import bookkeeping_reason, is_named_as_identifier
from .categories import by_frequency, count_names
from .cells import Cells
from .columns import Column
from .moments import holds_moments
from .numbers import Notation, not_a_number
from .spelling import NUMBER, ORDINAL, QUANTITY, fits
from .survey import Survey, survey_column

MAX_CATEGORIES = 10_000
_TELLING_ROWS = 20
_PANDAS_UNNAMED = "Unnamed: [0-9]+"
_OTHER_REMEDY = ", or name the column in --ignore or --categorical"


def as_categories(column: Cells) -> Column:
    counts = count_names(column, MAX_CATEGORIES)
    if counts is None:
        raise UserError(
            f"Column {column.name!r} has over {MAX_CATEGORIES:,} different values, too many for "
            "categories. Leave it out, or group its values."
        )
    return Column(column.name, by_frequency(counts))


def judge_column(column: Cells, notation: Notation, forced: bool) -> Column | str:
    """The input that the column makes or, unless `forced`, the reason to leave it out."""
    if not forced and (not column.header or fits(_PANDAS_UNNAMED, column.header)):
        return "unnamed"
    if holds_moments(column):
        return Column(column.name) if forced else "a date or time"
    survey = survey_column(column, notation)
    if not survey.numbers and not survey.strays:
        return Column(column.name) if forced else "empty"
    if survey.strays:
        return _judge_text(column, survey, forced)
    return (not forced and bookkeeping_reason(column.name, survey)) or Column(column.name)


def _judge_text(column: Cells, survey: Survey, forced: bool) -> Column | str:
    if not forced and is_named_as_identifier(column.name):
        return "an identifier"
    counts = count_names(column, MAX_CATEGORIES)
    if survey.numbers >= survey.strays or _are_readings(counts or _first_counts(column)):
        raise not_a_number(column, survey.first_stray, _OTHER_REMEDY)
    if forced:
        return as_categories(column)
    if counts is None or hardly_repeat(counts):
        return "an identifier or free text"
    return Column(column.name, by_frequency(counts))


def hardly_repeat(counts: Counter[str]) -> bool:
    return len(counts) >= max(_TELLING_ROWS, 0.9 * counts.total())


def _first_counts(column: Cells) -> Counter[str]:
    return Counter(next(iter(column)).to_pylist())


def _are_readings(counts: Counter[str]) -> bool:
    """Whether these are numbers with units, or many numbers among a few frequent words."""
    texts = arrow.from_texts(list(counts))
    numbers = arrow.fit(NUMBER, texts)
    readings = numbers | (arrow.fit(QUANTITY, texts) & ~arrow.fit(ORDINAL, texts))
    rows = sum(count for count, found in zip(counts.values(), readings, strict=True) if found)
    return 2 * rows > counts.total() or bool(readings.sum() >= 5 * max((~readings).sum(), 1))
