"""Query learning, the stagewise learners and cost matrices, against floating-point formulas."""

import json

import numpy as np
import pytest
from problems import easy_rows
from scipy.stats import norm
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeRegressor

from smidgen_host import Board
from smidgen_host.problem import make_job
from smidgen_host.reference.confidence import Confidence
from smidgen_host.reference.edges import to_bins
from smidgen_host.reference.fixed import OCTAVE, UNIT_WEIGHT
from smidgen_host.reference.rows import Rows, to_keys
from smidgen_host.reference.training import fit, make_trainer
from smidgen_shared.benefits import benefits

QUERIES = ("csq-cu", "csq-ci", "csq-random")


def action_rows(count, seed=0, noise=0.3):
    """Three actions whose costs are linear in two features, and those costs without the noise."""
    random = np.random.default_rng(seed)
    values = random.uniform(-1, 1, (count, 3)).astype(np.float32)
    expected = np.column_stack([values[:, 0] + values[:, 1], -values[:, 0], np.full(count, -0.2)])
    costs = expected + random.normal(0, noise, expected.shape)
    return Rows(values, np.zeros(count, int), costs.astype(np.float32)), expected


def regret(model):
    rows, expected = action_rows(2000, seed=1)
    chosen = expected[np.arange(len(rows)), model.predict(rows.features)]
    return np.mean(chosen - expected.min(axis=1))


@pytest.mark.parametrize("method", QUERIES)
@pytest.mark.parametrize("learner", ["tree", "linear-tree"])
@pytest.mark.parametrize("only_taken", [False, True])
def test_the_cheapest_action_is_found(method, learner, only_taken):
    rows, _ = action_rows(6000)
    if only_taken:
        rows.costs[np.arange(6000)[:, None] % 3 != np.arange(3)] = np.nan
    model = fit(make_job(method, 3, 3, 32768, learner=learner, rounds=10), rows)
    assert regret(model) < 0.04  # the best constant action has 0.35


@pytest.mark.parametrize(("scale", "offset"), [(1e-20, 0), (1e20, 0), (1, 5000), (1, -5000)])
def test_costs_need_no_scaling(scale, offset):
    rows, _ = action_rows(3000)
    rows = Rows(rows.features, rows.labels, (rows.costs + offset) * np.float32(scale))
    assert regret(fit(make_job("csq-cu", 3, 3, 32768, rounds=10), rows)) < 0.03


def test_linear_leaves_follow_a_slope_that_constant_leaves_cannot():
    rows, _ = action_rows(3000, noise=0)
    plain, linear = (
        regret(fit(make_job("csq-random", 3, 3, 32768, learner=name, rounds=1, leaves=2), rows))
        for name in ("tree", "linear-tree")
    )
    assert linear < 0.01 < 0.05 < plain


def test_a_regression_tree_is_the_one_that_scikit_learn_grows():
    rows, _ = action_rows(900, noise=0.1)
    options = {"rounds": 1, "leaves": 4, "bins": 16, "sample": 1000, "z": 0.001}  # keeps every row
    model = fit(make_job("csq-random", 3, 3, 65536, **options), rows)
    bins = to_bins(model.job, model.sections["EDGE"].reshape(3, 16), to_keys(rows.features))
    regrets = rows.costs - rows.costs.min(axis=1, keepdims=True)
    tree = DecisionTreeRegressor(max_leaf_nodes=4).fit(bins, regrets)
    wanted = tree.predict(bins)
    np.testing.assert_array_equal(model.predict(rows.features), wanted.argmin(axis=1))
    savings = wanted.max(axis=1, keepdims=True) - wanted
    assert np.corrcoef(model.votes(rows.features).ravel(), savings.ravel())[0, 1] > 0.999


def test_confidence_is_the_tail_at_the_z_value_of_the_best_two_actions():
    rows, _ = action_rows(1500, noise=1)
    trainer = make_trainer(make_job("csq-ci", 3, 3, 32768, rounds=7), rows)
    keys, forest = to_keys(rows.features), trainer.model.ensemble
    confidence, weights = Confidence(forest, len(rows)), np.zeros(0)
    for _ in trainer.fit():
        weights = confidence.weights([(0, keys)])
    votes, each = np.array(list(forest.member_votes(keys))), np.arange(len(rows))
    best, second = np.argsort(-votes.sum(axis=0), axis=0, kind="stable")[:2]
    differences = votes[:, best, each] - votes[:, second, each]
    z = differences.mean(axis=0) / np.sqrt(differences.var(axis=0, ddof=1) / 7)
    found = 2.0 ** ((weights - UNIT_WEIGHT) / OCTAVE)
    np.testing.assert_allclose(found[z < 4], norm.sf(z[z < 4]), rtol=0.05)


@pytest.mark.parametrize("method", QUERIES)
def test_queries_sample_near_the_border(method):
    rows, expected = action_rows(20_000)
    *_, last = make_trainer(make_job(method, 3, 3, 16384, rounds=10), rows).fit()
    gaps = np.diff(np.sort(expected)[:, :2])
    assert (gaps[last.numbers].mean() < 0.7 * gaps.mean()) == (method != "csq-random")


def test_the_shortcut_sends_few_rows_for_the_same_model(x64):
    rows, _ = action_rows(8000)
    for method in ("csq-cu", "csq-ci"):
        job, found = make_job(method, 3, 3, 12_000, rounds=4), []
        for shortcut in (True, False):
            with Board(x64) as board:
                board.fit(job, rows, shortcut)
                found.append((board.wire_bytes, board.model_bytes()))
        assert found[0][0] * 10 < found[1][0] and found[0][1] == found[1][1]


@pytest.mark.parametrize("classes", [2, 4])
def test_the_svm_agrees_with_scikit_learns(classes):
    random = np.random.default_rng(0)
    values = random.uniform(-1, 1, (3000, 5)).astype(np.float32)  # so that ranks are linear too
    labels = values @ random.normal(size=(5, classes)) + random.normal(0, 0.3, (3000, classes))
    rows = Rows(values, labels.argmax(axis=1), np.ones((3000, 1), np.float32))
    model = fit(make_job("costing", 5, classes, 32768, learner="svm", rounds=5), rows)
    peer = LinearSVC(multi_class="crammer_singer", max_iter=20_000).fit(values, rows.labels)
    assert np.mean(model.predict(values) == peer.predict(values)) > 0.93


def test_boosting_corrects_bayes_for_features_that_repeat():
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, 4000)
    weak, strong = random.normal(size=(2, 4000)) + np.outer([1, 3], labels)
    values = np.column_stack([weak] * 9 + [strong]).astype(np.float32)
    rows = Rows(values, labels, np.ones((4000, 1), np.float32))
    plain, boosted = (
        np.mean(
            fit(make_job("costing", 10, 2, 32768, learner=name, rounds=4), rows).predict(values)
            == labels
        )
        for name in ("bayes", "boosted-bayes")
    )
    assert plain < 0.87 < 0.92 < boosted


def test_benefits_are_savings_against_the_worst_answer():
    job = make_job("costing", 2, 3, 32768, costs=[[0, 1, 3], [0.25, 0, 1e6], [2, 2, 2]])
    prices, shares = benefits(job)
    np.testing.assert_allclose(np.frombuffer(prices, np.float32), [5, 2e6 - 0.25, 0], rtol=1e-6)
    np.testing.assert_allclose(np.array(shares[:6]) / 32768, [0.6, 1, 1, 0.5, 1, 1], atol=1e-4)


@pytest.mark.parametrize("method", ["costing", "csq-cu"])
def test_a_matrix_chooses_the_answer_of_least_expected_cost(method):
    # Classes 0 and 1 cannot be told apart, and answering 2 hedges between them.
    rows = easy_rows(4000, 4, 2, rare=0.5)
    labels = np.where(rows.labels, 3, np.arange(4000) % 2)
    matrix = [[0, 9, 2, 9], [9, 0, 2, 9], [9, 9, 0, 9], [9, 9, 9, 0]]
    model = fit(
        make_job(method, 4, 4, 32768, costs=matrix), Rows(rows.features, labels, rows.costs)
    )
    assert np.mean(model.predict(rows.features) == np.where(rows.labels, 3, 2)) > 0.9


@pytest.fixture
def log(tmp_path):
    """Each action's cost, the cheapest, and one that was taken with what it cost."""
    rows, _ = action_rows(1500)
    names, lines = ("wait", "fix", "swap"), ["a,b,wait,fix,swap,best,did,paid"]
    for number, (values, costs) in enumerate(zip(rows.features, rows.costs + 3, strict=True)):
        cells = [*values[:2], *costs, names[costs.argmin()], names[number % 3], costs[number % 3]]
        lines.append(",".join(map(str, cells)))
    (tmp_path / "log.csv").write_text("\n".join(lines))
    (tmp_path / "matrix.csv").write_text("is,wait,fix,swap\nwait,0,1,2\nfix,5,0,1\nswap,9,3,0")
    (tmp_path / "gap.csv").write_text("a,wait,fix\n1,2,3\n2,,\n")


@pytest.mark.parametrize(
    "words",
    [
        "--cost wait,fix,swap --ignore best,did,paid",
        "--action did --cost paid --ignore wait,fix,swap,best",
        "--label best --costs matrix.csv --ignore wait,fix,swap,did,paid",
        "--label best --costs matrix.csv --ignore wait,fix,swap,did,paid --method csq-ci",
    ],
)
def test_commands_take_each_form_of_costs(smidgen, log, words):
    options = [*words.split(), "--rounds", 8, "--json", "-o", "model.smg"]
    found = json.loads(smidgen("compare", "log.csv", *options).out)
    assert found["model_identical"] and found["device"]["savings"] > 0.07
    with open("new.csv", "w") as file:
        file.write("a,b\n-0.9,-0.9\n0.9,0.9\n-0.5,0.95\n")
    answers = [line.split(",")[0] for line in smidgen("predict", "model.smg", "new.csv").lines]
    assert answers[-3:] == ["wait", "fix", "swap"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("log.csv --cost wait,fix --method costing", "Use csq-cu"),
        ("log.csv --cost wait,fix --label best", "--ignore"),
        ("log.csv --cost wait,wait", "twice"),
        ("log.csv --action did", "--action needs --cost"),
        ("log.csv --cost wait,fix --learner svm", "tree, linear-tree"),
        ("gap.csv --cost wait,fix", "at least one action"),
    ],
)
def test_mistakes(smidgen, log, words, message):
    assert message in smidgen("train", *words.split(), "-o", "model.smg", code=2).err
