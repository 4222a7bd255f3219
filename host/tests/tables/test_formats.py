"""Parquet, xlsx and .npy."""

import datetime

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest
from numpy.testing import assert_array_equal

from smidgen_host.errors import UserError
from smidgen_host.tables import Column, read_table

COLUMNS = {
    "when": [datetime.datetime.fromisoformat(f"1970-01-0{day}") for day in (3, 2, 4)],
    "temp": [0.1, None, -3.0],
    "kind": ["pump", " fan", "pump"],
    "y": [True, False, None],
}
ROWS = [list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def assert_holds_the_columns(table):
    inputs, left_out = table.choose_inputs(["y"])
    assert inputs == [Column("temp"), Column("kind", ("pump", "fan"))]
    assert left_out == {"when": "a date or time"}
    assert_array_equal(table.matrix(inputs)[:], [[np.float32(0.1), 0], [np.nan, 1], [-3, 0]])
    assert table.labels("y")[0].tolist() == [1, 0, -1]
    assert (table.times("when") / 86400).tolist() == [2, 1, 3]


def test_parquet(tmp_path):
    columns = COLUMNS | {"kind": pa.array(COLUMNS["kind"]).dictionary_encode()}
    pyarrow.parquet.write_table(pa.table(columns), tmp_path / "log.parquet")
    table = read_table(tmp_path / "log.parquet")
    assert_holds_the_columns(table)
    assert table.where(2).endswith("log.parquet, row 3")


def test_xlsx_below_a_title_and_after_a_sheet_of_notes(tmp_path):
    rows = [["Pump log"], [], *ROWS[:2], [], *ROWS[2:]]
    table = read_table(workbook(tmp_path / "log.xlsx", About=[["Read me"]], March=rows))
    assert_holds_the_columns(table)
    assert table.where(2).endswith("log.xlsx, sheet 'March', row 7")


def test_xlsx_rows_on_a_second_sheet_are_not_lost(tmp_path):
    with pytest.raises(UserError, match="sheets 'March' and 'April' have the same columns"):
        read_table(workbook(tmp_path / "log.xlsx", March=ROWS, April=ROWS))


@pytest.mark.parametrize("dtype", ["<f8", ">f4", "f2", "i2", "u8"])
@pytest.mark.parametrize("order", "CF")
def test_npy(tmp_path, tiny_batches, dtype, order):
    array = np.random.default_rng(0).uniform(0, 99, (70, 3)).astype(dtype, order=order)
    np.save(tmp_path / "log.npy", array)
    table = read_table(tmp_path / "log.npy")
    assert table.names == ["x1", "x2", "x3"]
    assert_array_equal(table.matrix(table.choose_inputs([])[0])[:], array.astype(np.float32))


def test_structured_npy(tmp_path):
    rows = np.array([(1.0, "a"), (np.nan, "b"), (0.0, "a")], [("y", "f4"), ("kind", "U4")])
    np.save(tmp_path / "log.npy", rows)
    table = read_table(tmp_path / "log.npy")
    assert table.choose_inputs(["y"])[0] == [Column("kind", ("a", "b"))]
    codes, names = table.labels("y")
    assert (codes.tolist(), names) == ([1, -1, 0], ["0", "1"])


@pytest.mark.parametrize(
    ("array", "message"),
    [(np.zeros((2, 2, 2)), "has shape"), (np.array([{}], object), "cannot be read")],
)
def test_npy_that_is_no_table(tmp_path, array, message):
    np.save(tmp_path / "log.npy", array)
    with pytest.raises(UserError, match=message):
        read_table(tmp_path / "log.npy")


@pytest.mark.parametrize("name", ["log.parquet", "log.xlsx", "log.npy", "log.csv.gz", "log.xls"])
def test_damaged_or_unknown_format(table_of, name):
    with pytest.raises(UserError, match=name):
        table_of("a,b\n1,2\n", name)
