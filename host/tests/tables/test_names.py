"""Column names, labels and categories."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from smidgen_host.errors import UserError
from smidgen_host.tables import Column, match_label


def test_column_names_match_despite_case_and_spaces(table_of):
    table = table_of('Air Temp ,"x""; DROP",a,A\n1,2,3,4\n')
    assert table.find(" air  TEMP") == "Air Temp"
    assert table.numbers('x"; drop') == 2
    assert (table.numbers("a"), table.numbers("A")) == (3, 4)
    with pytest.raises(UserError, match=r"no column 'airtmp'\. Did you mean 'Air Temp'"):
        table.find("airtmp")
    with pytest.raises(UserError, match="Its columns are 'Air Temp', "):
        table.choose_inputs(exclude=["pressure"])


@pytest.mark.parametrize(
    ("cells", "codes", "names"),
    [
        (["Yes", "no", " YES ", "Yes", "?"], [1, 0, 1, 1, -1], ["no", "Yes"]),
        (["10", "9", "9.0", "9,0", "NA", ""], [1, 0, 0, 0, -1, -1], ["9", "10"]),
        (["NA", "EU", "none"], [1, 0, 2], ["EU", "NA", "none"]),
        ([2**60, 2**60 + 1], [0, 1], [str(2**60), str(2**60 + 1)]),
    ],
)
def test_labels(table_with, cells, codes, names):
    found_codes, found_names = table_with(x=range(len(cells)), y=cells).labels("y")
    assert (found_codes.tolist(), found_names) == (codes, names)


def test_known_labels_keep_their_codes(table_with):
    codes, names = table_with(y=["worn", "OK", "bent"]).labels("y", known=["ok", "fault"])
    assert (codes.tolist(), names) == ([3, 0, 2], ["ok", "fault", "bent", "worn"])


def test_match_label():
    assert match_label(" FAULT", ["ok", "Fault"]) == 1
    assert match_label("1", ["0.0", "1.0"]) == 1
    assert match_label("faulty", ["ok", "Fault"]) is None


def test_categories_are_ordered_by_frequency_then_name(table_with):
    inputs, _ = table_with(kind=["b", "Z", "z", "Z", "a", "?"]).choose_inputs([])
    assert inputs == [Column("kind", ("Z", "a", "b"))]


def test_prediction_file_is_matched_by_name(table_with):
    table = table_with(extra="xyz", GEAR=["2.0", "7", "NA"], Kind=["FAN", "new", ""], temp="???")
    columns = [Column("temp"), Column("kind", ("pump", "fan")), Column("gear", ("1", "2"))]
    matrix = table.matrix(columns)[:]
    assert matrix.dtype == np.float32
    assert_array_equal(matrix, [[np.nan, 1, 1], [np.nan, 2, 2], [np.nan, np.nan, np.nan]])
