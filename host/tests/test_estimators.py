"""The estimators keep scikit-learn's conventions, and agree with the command line."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from problems import easy_rows
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from smidgen_host import (
    AnomalyDetector,
    CostingClassifier,
    QueryClassifier,
    load,
    savings_score,
    savings_scorer,
)
from smidgen_host.errors import UserError

SAMPLERS_FAIL = {"check_sample_weight_equivalence_on_dense_data": "rows are sampled by weight"}


@parametrize_with_checks(
    [CostingClassifier(), QueryClassifier(), AnomalyDetector()],
    expected_failed_checks=lambda _: SAMPLERS_FAIL,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.fixture
def pumps():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "heat": np.where(random.random(900) < 0.1, np.nan, random.normal(size=900)),
            "site": random.choice(np.array(["north", "North ", "south", "=x", None]), 900),
            "gear": pd.Categorical(random.choice([3, 1, 2], 900)),
            "stops": pd.array(random.choice(np.array([1, 5, 9, None]), 900), "Int64"),
            "warm": random.random(900) < 0.5,
        }
    )
    faulty = (frame.heat > 1.5) | ((frame.site == "south") & (frame.gear == 2) & frame.warm)
    return frame, np.where(faulty, "fault", "ok")


def printed(smidgen, estimator, frame):
    estimator.save("model.smg")
    frame.to_csv("rows.csv", index=False)
    lines = [line.split(",") for line in smidgen("predict", "model.smg", "rows.csv").lines]
    return [line[0] for line in lines], [int(line[1]) for line in lines]


@pytest.mark.parametrize(
    ("kind", "method"), [(CostingClassifier, "costing"), (QueryClassifier, "csq-ci")]
)
def test_a_frame_trains_the_model_of_its_file(smidgen, pumps, kind, method):
    frame, states = pumps
    estimator = kind(method=method, rounds=8, class_weight={"fault": 5}, random_state=3)
    assert estimator.fit(frame, states).score(frame, states) > 0.95
    frame.assign(state=states).to_csv("pumps.csv", index=False)
    options = "--label state --categorical gear --class-cost fault=5 --rounds 8 --seed 3"
    smidgen("train", "pumps.csv", "-o", "file.smg", "--method", method, *options.split())
    assert load("file.smg").to_bytes() == estimator.model_.to_bytes()


def test_a_saved_model_answers_alike_on_new_categories(smidgen, pumps):
    frame, states = pumps
    estimator = CostingClassifier(rounds=8).fit(frame, states)
    frame.loc[:50, "site"] = "east"
    frame["gear"] = frame.gear.astype(float)
    labels, scores = printed(smidgen, estimator, frame[frame.columns[::-1]])
    assert labels == estimator.predict(frame).tolist()
    assert scores == estimator.decision_function(frame).tolist()


def test_inputs_without_names_are_matched_in_order(smidgen):
    rows = easy_rows(300)
    estimator = CostingClassifier(rounds=4).fit(rows.features, np.array(["a", "b"])[rows.labels])
    frame = pd.DataFrame(rows.features, columns=list("wxyz"))
    assert printed(smidgen, estimator, frame)[0] == estimator.predict(rows.features).tolist()
    frame.assign(extra=1).to_csv("wide.csv", index=False)
    assert "just those 4" in smidgen("predict", "model.smg", "wide.csv", code=2).err


def test_an_array_of_objects_is_read_as_its_frame_is(pumps):
    frame, states = pumps[0].drop(columns="warm"), pumps[1]
    by_name = CostingClassifier(rounds=4).fit(frame, states)
    by_place = CostingClassifier(rounds=4, categorical=[2]).fit(frame.to_numpy(), states)
    assert_array_equal(by_place.encode(frame.to_numpy()), by_name.encode(frame))


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (["1.5", "2", "oops"] * 300, "but also 'oops'"),
        (["1.5 V", "2 V", "3 V"] * 300, "but also '1.5 V'"),
        (pd.date_range("2024-01-01", periods=900), "dates or times"),
        (pd.date_range("2024-01-01", periods=900).astype(str), "dates or times"),
    ],
)
def test_columns_that_would_mislead_are_refused(pumps, column, cause):
    with pytest.raises(UserError, match=cause):
        CostingClassifier().fit(pumps[0].assign(odd=column), pumps[1])


def test_an_identifier_brings_a_warning(pumps):
    with pytest.warns(UserWarning, match="'serial' looks like an identifier"):
        CostingClassifier(rounds=1).fit(
            pumps[0].assign(serial=[f"p{n}" for n in range(900)]), pumps[1]
        )


def test_booleans_match_zero_and_one(pumps):
    estimator = CostingClassifier(rounds=1).fit(*pumps)
    assert_array_equal(
        estimator.encode(pumps[0].astype({"warm": float})), estimator.encode(pumps[0])
    )


def test_a_misspelt_class_is_refused(pumps):
    with pytest.raises(UserError, match="'faults'"):
        CostingClassifier(class_weight={"faults": 5}).fit(*pumps)


def test_shares_are_weighted_by_cost():
    random = np.random.default_rng(0)
    values, labels = random.normal(size=(20_000, 1)), random.random(20_000) < 0.1
    for price, share in ((1, 0.1), (9, 0.5), (81, 0.9)):
        estimator = CostingClassifier().fit(values, labels, np.where(labels, price, 1))
        assert_allclose(estimator.predict_proba(values)[:, 1].mean(), share, atol=0.03)


@pytest.mark.parametrize("kind", [CostingClassifier, QueryClassifier])
def test_a_cost_matrix_can_make_an_unlikely_class_the_best_answer(kind):
    random = np.random.default_rng(0)
    values, labels = random.normal(size=(3000, 1)), random.choice(3, 3000, p=[0.45, 0.45, 0.1])
    estimator = kind(cost_matrix=[[0, 10, 1], [10, 0, 1], [1, 1, 0]], rounds=10)
    assert np.mean(estimator.fit(values, labels).predict(values) == 2) > 0.95


def test_actions_are_learned_from_the_costs_of_those_taken():
    random = np.random.default_rng(0)
    values = random.normal(size=(3000, 2))
    costs = np.column_stack([np.zeros(3000), -values[:, 0]])
    costs[np.arange(3000), random.integers(0, 2, 3000)] = np.nan
    model = QueryClassifier(rounds=8).fit_costs(
        values, pd.DataFrame(costs, columns=["skip", "mail"])
    )
    assert np.mean((model.predict(values) == "mail") == (values[:, 0] > 0)) > 0.9


def test_savings():
    truth, answers = ["ok"] * 8 + ["bad"] * 2, ["ok"] * 7 + ["bad", "bad", "ok"]
    assert savings_score(truth, answers, class_weight={"bad": 5}) == 1 - 6 / 8
    assert savings_score(truth, answers, sample_weight=[1] * 8 + [4, 2]) == 1 - 3 / 6
    assert savings_score(truth, answers, cost_matrix=[[1, 5], [1, 0]]) == pytest.approx(1 - 7 / 10)
    assert np.isnan(savings_score(["ok"], ["ok"]))


def test_a_grid_search_over_a_pipeline():
    rows, prices = easy_rows(600), {1: 4}
    search = GridSearchCV(
        make_pipeline(StandardScaler(), CostingClassifier(class_weight=prices)),
        {"costingclassifier__rounds": np.array([2, 6])},
        scoring=savings_scorer(class_weight=prices),
        cv=2,
    )
    assert search.fit(rows.features, rows.labels).best_score_ > 0.6


def test_routing_takes_each_rows_cost_to_the_scorer():
    rows = easy_rows(600)
    data, prices = (rows.features, rows.labels), {1: 4}
    by_class = CostingClassifier(rounds=3, class_weight=prices)
    expected = cross_val_score(by_class, *data, scoring=savings_scorer(class_weight=prices))
    with sklearn.config_context(enable_metadata_routing=True):
        by_row = CostingClassifier(rounds=3).set_fit_request(sample_weight=True)
        params = {"sample_weight": rows.costs[:, 0]}
        found = cross_val_score(by_row, *data, scoring=savings_scorer(), params=params)
    assert_array_equal(found, expected)


@pytest.mark.parametrize("method", ["anomaly", "qbad"])
def test_outliers_are_negative_here_and_one_on_the_board(smidgen, method):
    values = np.random.default_rng(0).normal(size=(16_000, 3))
    frame = pd.DataFrame(np.vstack([values, [[9, -9, 9]]]), columns=list("abc"))
    detector = AnomalyDetector(method=method, false_alarms=0.05).fit(frame[:12_000])
    answers = detector.predict(frame[12_000:])
    assert answers[-1] == -1
    assert 0.035 < np.mean(answers == -1) < 0.065
    alarms, scores = printed(smidgen, detector, frame[12_000:])
    assert_array_equal(np.array(alarms) == "1", answers == -1)
    assert_array_equal(scores, -detector.score_samples(frame[12_000:]))


@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame])
def test_fitting_does_not_copy_the_features(wrap):
    values = np.random.default_rng(0).normal(size=(200_000, 50))
    features, labels = wrap(values), values[:, 0] > 1
    tracemalloc.start()
    CostingClassifier(rounds=1).fit(features, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < values.nbytes / 3


def test_arrays_need_no_pandas():
    program = (
        "import sys; sys.modules['pandas'] = None\n"
        "from smidgen_host import CostingClassifier\n"
        "CostingClassifier(rounds=1).fit([['a', 1], ['b', 2]] * 9, [0, 1] * 9).predict([['a', 1]])"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("learner", ["tree", "linear-tree"])
def test_a_large_penalty_does_not_hide_the_choice_between_other_actions(learner):
    X = np.random.default_rng(0).random((1000, 3))
    best = X[:, 0] > 0.5
    costs = np.column_stack([best, ~best, np.where(X[:, 1] > 0.5, 10_000, 2)])
    assert np.mean(QueryClassifier(learner=learner).fit_costs(X, costs).predict(X) == best) > 0.9


def test_a_cost_matrix_is_read_by_its_labels():
    X = np.random.default_rng(0).normal(size=(500, 2))
    y = np.where(X[:, 0] + np.random.default_rng(1).normal(size=500) > 2, "fault", "ok")
    named = pd.DataFrame([[0, 1], [20, 0]], index=["ok", "fault"], columns=["ok", "fault"])
    first, second = (
        CostingClassifier(cost_matrix=matrix, rounds=3, random_state=0).fit(X, y).model_.to_bytes()
        for matrix in (named, [[0, 20], [1, 0]])
    )
    assert first == second
    with pytest.raises(ValueError, match="names"):
        CostingClassifier(cost_matrix=named.rename(index=str.upper)).fit(X, y)
