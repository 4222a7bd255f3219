import numpy as np
import pytest
from numpy.testing import assert_array_equal

from smidgen_host.errors import UserError
from smidgen_host.tables import Column


@pytest.mark.parametrize("mark", ".,")
def test_rounds_as_numpy_does(table_with, tiny_batches, mark):
    random = np.random.default_rng(0)
    values = random.normal(size=300) * 10.0 ** random.integers(-48, 42, 300)
    # The first is just above a float32 tie, where parsing straight to float32 rounds up instead.
    texts = ["1.00000005960464477539062501", "-0.0", "inf", "-Infinity", "+.5", "5.", "1E3"]
    texts += map(repr, values.tolist())
    with np.errstate(over="ignore"):
        expected = np.array([float(text) for text in texts]).astype(np.float32)
    table = table_with(x=[text.replace(".", mark) for text in texts], y=[0] * len(texts))
    assert table.numbers("x").tobytes() == expected.tobytes()


@pytest.mark.parametrize("missing", ["", "?", " .", "NA", "n/a", "NaN", "null", "None", "#N/A"])
def test_missing_numbers(table_with, missing):
    table = table_with(x=[1.5, missing, 2], y="abc")
    assert table.choose_inputs(["y"]) == ([Column("x")], {})
    assert_array_equal(table.numbers("x"), [1.5, np.nan, 2])


def test_a_stray_word_is_found_in_any_batch(table_with, tiny_batches):
    table = table_with(speed=[0.5] * 400 + ["oops", 1], y=[0] * 402)
    message = r"data\.csv, line 402: 'oops' in column 'speed' is not a number\.\nCorrect it"
    with pytest.raises(UserError, match=message):
        table.choose_inputs([])
    with pytest.raises(UserError, match=message):
        table.matrix([Column("speed")])
    assert table.choose_inputs(["speed"]) == ([Column("y")], {})


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["25.6 °C", "26.1 °C", "25.6 °C"], "unit"),
        (["$5", "$7", "$9"], "unit"),
        (["1", "(3.5)", "2"], "sign attached"),
        (["ERR"] * 30 + [str(value / 7) for value in range(10)], "'ERR'"),
        (["1,234", "2,500", "7"], "decimal or separate thousands"),
        (["1.5", "2,5", "3.5"], "line 3: '2,5'"),
    ],
)
def test_readings_never_become_categories(table_with, cells, message):
    with pytest.raises(UserError, match=message):
        table_with(x=cells, y=[0] * len(cells)).choose_inputs([])


def test_other_columns_settle_a_mark(table_with):
    assert table_with(x=["1,250"], y=["0,5"]).numbers("x") == 1.25
    assert table_with(x=["1,250"], y=["0.5"]).numbers("x") == 1250
    assert table_with(x=["1.250"], y=["5"]).numbers("x") == 1.25
    with pytest.raises(UserError, match="decimal or separate thousands"):
        table_with(x=["1.250"], y=["0,5"]).numbers("x")
