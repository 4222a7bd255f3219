import datetime

import pytest

from smidgen_host.errors import UserError
from smidgen_host.tables import Column

MOMENTS = [
    datetime.datetime(*fields, tzinfo=datetime.UTC)
    for fields in [(2024, 2, 1, 0, 5), (2023, 12, 31, 12, 30), (2024, 1, 2, 18, 0)]
]


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d %H:%M",
        "%Y-%m-%dT%H:%M:%S.%fZ",
        "%Y/%m/%d %H:%M:%S%z",
        "%d/%m/%Y %H.%M.%S",
        "%m/%d/%y %I:%M %p",
        "%d.%m.%Y %H:%M",
        "%d-%b-%y %H:%M",
        "%a, %B %d, %Y %H:%M",
        "%H:%M:%S %d/%m/%Y",
    ],
)
def test_date_spellings(table_with, spelling):
    table = table_with(when=[moment.strftime(spelling) for moment in MOMENTS], y="abc")
    assert table.times("when").tolist() == [moment.timestamp() for moment in MOMENTS]


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["1970-01-01T02:00:00+01:30", "1970-01-01T00:00:00.5-01:00"], [1800, 3600.5]),
        (["18.00.00", "09.01.01"], [64800, 32461]),
        (["02.01.70", "01.02.70"], [86400, 31 * 86400]),
        ([1700000000001, 1700000000000], [1700000000001, 1700000000000]),
    ],
)
def test_zones_clocks_and_numbers(table_with, cells, seconds):
    assert table_with(when=cells, y="ab").times("when").tolist() == seconds


def test_day_or_month_first_is_refused_only_where_it_matters(table_with):
    table = table_with(when=["03/04/2024", "02/04/2024"], y="ab")
    assert table.times("when").argsort().tolist() == [1, 0]
    with pytest.raises(UserError, match="day or the month first"):
        table.matrix([Column("when")])
    with pytest.raises(UserError, match=r"line 2: '01/02/2024'.* day or the month first"):
        table_with(when=["01/02/2024", "02/01/2024"], y="ab").times("when")


@pytest.mark.parametrize(
    ("cell", "message"), [("", "line 4 has no value"), ("2024-02-30", "line 4: .* is not a date")]
)
def test_rows_that_cannot_be_ordered(table_with, cell, message):
    with pytest.raises(UserError, match=message):
        table_with(when=["2024-01-01", "2024-01-02", cell], y="abc").times("when")


def test_a_date_forced_in_is_seconds(table_with):
    table = table_with(when=["1970-01-02", "1970-01-03"], y="ab")
    inputs, _ = table.choose_inputs(["y"], use=["when"])
    assert table.matrix(inputs)[:].tolist() == [[86400], [172800]]
