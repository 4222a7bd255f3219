"""The device and the reference make the same bytes and the same answers from awkward tables."""

import subprocess

import numpy as np
import pytest
from problems import AWKWARD, awkward_rows, easy_rows

from smidgen_host import Board
from smidgen_host.model_file import decode, encode
from smidgen_host.problem import make_job
from smidgen_host.reference import training
from smidgen_host.reference.rows import Rows
from smidgen_shared.plan import learners
from smidgen_shared.spec import choices

PAIRS = [(method, learner) for method in choices("method") for learner in learners(method)]


@pytest.fixture(scope="module")
def board(interpreter):
    with Board(interpreter) as board:
        yield board


def random_case(method, learner, seed, count=None, **options):
    random = np.random.default_rng([seed, PAIRS.index((method, learner))])
    rows, classes, categorical = awkward_rows(int(random.integers(1 << 30)), count=count)
    features = rows.features.shape[1]
    options = {
        "learner": learner,
        "categorical": categorical,
        "seed": seed,
        "rounds": int(random.integers(1, 6)),
        "vote": str(random.choice(["confidence", "confidence", "sign"])),
        "bins": int(random.choice([8, 16, 32, 128])),
        "sample": int(random.choice([4, 30, 200])),
        "tries": int(random.integers(1, features + 2)),
        "leaf_rows": int(random.choice([1, 4])),
        "leaves": int(random.choice([3, 12])),
        "depth": int(random.choice([2, 64])),
        "z": [None, None, 20.0][random.integers(3)],
    } | options
    if method in ("anomaly", "qbad"):
        classes, rows = 2, Rows(rows.features, 0 * rows.labels, rows.costs)
        options |= {"z": None, "calibration": 50, "patience": 140, "false_alarms": 0.05}
        options["background"] = choices("background")[seed % 2]
    if learner == "linear-tree":
        options["vote"] = "confidence"
    if method == "costing" or method.startswith("csq"):
        if seed % 3 == 2:
            options["costs"] = random_matrix(random, classes)
        elif seed % 3 == 1 and method != "costing":
            rows = Rows(rows.features, rows.labels, random_outcomes(random, rows, classes))
    return make_job(method, features, classes, 200_000, **options), rows


def random_matrix(random, classes):
    costs = 10 ** random.uniform(-2, 3, (classes, classes)) * (1 - np.eye(classes))
    costs[2:3] = 5  # a class for which no answer is better than another
    return costs.tolist()


def random_outcomes(random, rows, actions):
    """Gains and losses of any size, perhaps known for only some of the actions."""
    shape = len(rows), actions
    costs = random.normal(size=shape) - 2 * (rows.labels[:, None] == np.arange(actions))
    costs *= 10 ** (random.choice([-40, -3, 0, 27]) + random.choice([0, 6]) * random.random(shape))
    costs[:, -1] *= random.choice([1, 1000])  # a penalty
    costs[random.random(shape) < random.choice([0, 0.6])] = np.nan
    return costs.astype(np.float32)


def assert_agree(board, model, rows):
    saved = board.model_bytes()
    for tag, section in decode(saved).sections.items():
        np.testing.assert_array_equal(section, model.sections[tag].ravel(), tag)
    assert saved == encode(model)
    shuffled = np.random.default_rng(0).permuted(rows.features[:100], axis=0)
    probes = np.vstack(
        [rows.features[:100], shuffled, np.tile(AWKWARD[:, None], shuffled.shape[1])]
    )
    np.testing.assert_array_equal(board.answers(probes), model.answers(probes))
    np.testing.assert_array_equal(decode(saved).answers(probes), model.answers(probes))


@pytest.mark.parametrize(("method", "learner"), PAIRS)
def test_fit(board, method, learner):
    for seed in range(12):
        job, rows = random_case(method, learner, seed)
        assert_agree(board, board.fit(job, rows, shortcut=seed % 2 == 0), rows)


@pytest.mark.parametrize(("method", "learner"), PAIRS)
@np.errstate(over="ignore")
def test_learning_live(board, method, learner):
    for seed in range(4):
        job, rows = random_case(
            method, learner, seed, 1200, warmup=60, rows_per_round=70, drift=seed % 2
        )
        if seed >= 2:  # a stretch with one class, which no member can learn from
            rows.labels[60:300] = 0
            rows.features[560:] *= np.float32(0.1 + seed)  # and a change, for the detectors
        board.learn(job, rows)
        assert_agree(board, training.learn(job, rows), rows)


def test_int16_rows_give_the_model_of_the_same_floats(board):
    random = np.random.default_rng(0)
    values = (random.integers(-32768, 32768, (300, 3)) >> random.integers(0, 16, (300, 3))).astype(
        "f"
    )
    values[:2] = [[-32768], [32767]]
    rows = Rows(values, (values[:, 0] > 5).astype(int), np.ones((300, 1), np.float32))
    model = board.fit(make_job("costing", 3, 2, 16_000, input="int16", rounds=3), rows)
    assert board.model_bytes() == encode(model)
    np.testing.assert_array_equal(board.answers(values), model.answers(values))


FROM_A_LIST = """
import smidgen
from array import array
items, row = [], array("f", range(6))
with open("rows", "rb") as file:
    while file.readinto(row):
        items.append((row[:4], int(row[4]), row[5]))
smidgen.Costing(4, ram=16_000, rounds=30).fit(items).save("model.smg")
"""


def test_the_board_api_makes_the_same_model_from_a_list(interpreter, tmp_path):
    rows = easy_rows(1500)
    np.column_stack([rows.features, rows.labels, rows.costs]).astype("f").tofile(tmp_path / "rows")
    command = interpreter.command("-c", FROM_A_LIST)
    subprocess.run(command, cwd=tmp_path, env=interpreter.environment(), check=True)
    model = training.fit(make_job("costing", 4, 2, 16_000, rounds=30), rows)
    assert (tmp_path / "model.smg").read_bytes() == encode(model)
