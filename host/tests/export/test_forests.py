"""Each form of a forest answers as the model does, at every edge of every split."""

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier

from smidgen_host import from_sklearn
from smidgen_host.errors import UserError
from smidgen_host.export import FORMS, export
from smidgen_host.export.module import MOST_CODE
from smidgen_host.model_file import SavedModel, decode
from smidgen_host.problem import make_job
from smidgen_host.reference.model import Model
from smidgen_host.reference.rows import MISSING, TOP, to_keys
from smidgen_shared.trees import EQUALS, HIGH_SHIFT, MORE, SPLIT, TREE_HEAD

FEATURES = 3
LANDMARKS = np.array([0, 1e-45, 0.5, 1, 2, 3, 32767, 32768, 3e38, np.inf], np.float32)
LANDMARKS = np.concatenate([LANDMARKS, -LANDMARKS])
NANS = np.array([0x7F800001, 0x7FC00000, 0x7FFFFFFF, 0xFF800001, 0xFFFFFFFF], np.uint32)
NEIGHBOURS = [np.nextafter(LANDMARKS, np.float32(end)) for end in (-np.inf, np.inf)]
VALUES = {
    "float32": np.concatenate([LANDMARKS, *NEIGHBOURS, NANS.view(np.float32)]),
    "int16": np.array([-32768, -32767, -32766, *range(-4, 5), 32766, 32767], np.int16),
}
KEYS = [MISSING, TOP, *(int(key) + step for key in to_keys(LANDMARKS) for step in (-1, 0, 0, 1))]


def random_node(random, classes, depth, unit):
    if not depth or random.random() < 0.1:
        labels = random.choice(classes, random.integers(1, 3), replace=False)
        words = [int(random.integers(4)) * unit << HIGH_SHIFT | int(label) for label in labels]
        return [word | MORE for word in words[:-1]] + words[-1:]
    left, right = (random_node(random, classes, depth - 1, unit) for _ in "lr")
    word = SPLIT | EQUALS * (random.random() < 0.3) | int(random.integers(2 * FEATURES))
    return [word | 2 + len(left) << HIGH_SHIFT, random.choice(KEYS), *left, *right]


def random_forest(seed, classes, trees, depth):
    """Any splits that a file may hold. Leaves have few weights, so that many votes are tied."""
    random = np.random.default_rng(seed)
    unit = (1, 21845)[seed % 2]
    nodes = [random_node(random, classes, depth, unit) for _ in range(trees)]
    code = [word for words in nodes for word in (TREE_HEAD + len(words), 3 * unit, *words)]
    job = make_job("bagging", FEATURES, classes, 1 << 24, rounds=trees)
    job.method, job.trained = "imported", trees
    return decode(SavedModel(Model(job, {"TREE": np.array(code, np.uint32)})).to_bytes())


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("input", VALUES)
def test_random_forests_answer_as_the_model(x64, i386, answers, form, input):
    shapes = [(2, 1, 8), (2, 7, 3), (2, 24, 2), (2, 40, 3), (3, 13, 4), (3, 40, 1), (64, 3, 5)]
    for seed, shape in enumerate(shapes):
        model = random_forest(seed, *shape)
        rows = np.random.default_rng(seed).choice(VALUES[input], (3000, FEATURES))
        module, expected = export(model, input, form), model.predict(rows).tolist()
        assert module.form == form
        assert answers(x64, module, rows, compiled=seed % 2) == expected, shape
        assert answers(i386, module, rows, compiled=not seed % 2) == expected, shape


@pytest.fixture(scope="module")
def digits():
    return load_digits(return_X_y=True)


def imported(digits, trees, depth, classes=10):
    values, labels = digits
    forest = RandomForestClassifier(trees, max_depth=depth, random_state=0)
    return from_sklearn(forest.fit(values, labels % classes))


@pytest.mark.parametrize("form", ["code", "table"])
@pytest.mark.parametrize("classes", [2, 3, 10])
def test_stopping_early_changes_no_answer(i386, answers, digits, form, classes):
    model = imported(digits, 30, 6, classes)
    noise = np.random.default_rng(0).integers(-6, 7, digits[0].shape)
    rows = np.concatenate([digits[0], digits[0] + noise]).astype(np.int16)
    module = export(model, "int16", form)
    assert answers(i386, module, rows, compiled=True) == model.predict(rows).tolist()


@pytest.mark.parametrize("input", VALUES)
def test_a_table_past_64_kb(i386, answers, digits, input):
    model, rows = imported(digits, 50, 9), digits[0][:, ::-1].astype(input)
    module = export(model, input, "table")
    assert len(module.compiled(i386.arch)) > 75_000
    assert answers(i386, module, rows, compiled=True) == model.predict(rows).tolist()


def test_the_form_follows_the_size(digits):
    small, medium, large = (
        imported(digits, 4, 4),
        imported(digits, 10, 6),
        imported(digits, 200, 20),
    )
    assert [export(model).form for model in (small, medium, large)] == list(FORMS)
    assert export(small).machine_code("xtensawin") <= MOST_CODE
    assert export(medium, form="code").machine_code("xtensawin") > MOST_CODE
    with pytest.raises(UserError, match="does not fit the table"):
        export(large, form="table")


WRONG_ROWS = """\
from array import array
from exported import predict
for row in (array("f", [1, 2]), array("f", [1] * 4), array("h", [1] * 3), array("h", [1] * 6),
            array("d", [1] * 3), bytearray(12), [1.0, 2.0, 3.0], None):
    try:
        print(predict(row))
    except ValueError as error:
        print(error)
"""


@pytest.mark.parametrize("form", FORMS)
def test_a_wrong_row_is_refused(x64, i386, run_alone, form):
    module = export(random_forest(0, 2, 3, 3), form=form)
    for interpreter in (x64, i386):
        said = run_alone(interpreter, module, WRONG_ROWS)
        assert said == ["a row must be an array('f') of 3 values"] * 8
