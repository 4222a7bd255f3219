import numpy as np
import pytest

from smidgen_host.errors import UserError
from smidgen_host.tables import Column

ROWS = np.arange(60)
RANDOM = np.random.default_rng(0)
UNEVEN = np.cumsum(RANDOM.integers(1, 90, 60))


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("when", [f"2024-03-01T10:{row:02}:00Z" for row in ROWS], "a date or time"),
        ("when", ["3 March 2024", "Mar 4, 2024", "5/3/24 1:00 PM"] * 20, "a date or time"),
        ("when", ["18.00.00"] * 60, "a date or time"),
        ("Date", 20240101 + ROWS % 28, "a date or time"),
        ("x", 1_700_000_000_000 + UNEVEN, "a timestamp"),
        ("created_at", RANDOM.permutation(1_700_000_000 + UNEVEN), "a timestamp"),
        ("millis()", UNEVEN, "a timestamp"),
        ("Time (s)", np.tile(UNEVEN[:30], 2) / 10, "a timestamp"),
        ("t", ROWS / 50, "a timestamp"),
        ("k", ROWS + 1, "a row counter"),
        ("k", RANDOM.permutation(ROWS), "a row counter"),
        ("sample_no", ROWS % 40 + 500, "a row counter"),
        ("deviceID", RANDOM.integers(0, 9999, 60), "an identifier"),
        ("part", [f"M{row}" for row in UNEVEN], "an identifier or free text"),
        ("Unnamed: 0", UNEVEN, "unnamed"),
        ("spare", [""] * 60, "empty"),
    ],
)
def test_left_out_unless_forced(table_with, name, cells, reason):
    table = table_with(**{name: cells, "y": ROWS % 2})
    assert table.choose_inputs(["y"]) == ([], {name: reason})
    inputs, left_out = table.choose_inputs(["y"], use=[name.upper()])
    assert ([column.name for column in inputs], left_out) == ([name], {})


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("temperature", 20 + ROWS / 10),
        ("T", 20 + ROWS),
        ("odometer", UNEVEN),
        ("response_time", UNEVEN),
        ("hours", UNEVEN),
        ("NO", UNEVEN),
        ("time", RANDOM.permutation(UNEVEN)),
        ("cycle", ROWS % 20),
        ("id", RANDOM.normal(size=60)),
        ("humid", ROWS % 7),
        ("frequency", RANDOM.permutation(1_500_000_000 + UNEVEN)),
        ("setpoint", [5] * 60),
    ],
)
def test_measurements_stay(table_with, name, cells):
    assert table_with(**{name: cells, "y": ROWS % 2}).choose_inputs(["y"]) == ([Column(name)], {})


@pytest.mark.parametrize("names", [("1st", "2nd"), ("inflow", "INFO"), ("18-24", "25-34")])
def test_words_that_start_like_numbers_are_categories(table_with, names):
    assert table_with(x=names * 3).choose_inputs([]) == ([Column("x", names)], {})


def test_numbers_can_be_declared_categories(table_with):
    inputs, _ = table_with(doors=[4, 2, 4.0, "more", 4], y=range(5)).choose_inputs(
        ["y"], categorical=["Doors"]
    )
    assert inputs == [Column("doors", ("4", "2", "more"))]


def test_too_many_categories(table_with):
    table = table_with(part=[f"p{row}" for row in range(10_001)])
    with pytest.raises(UserError, match="over 10,000 different values"):
        table.choose_inputs([], use=["part"])
