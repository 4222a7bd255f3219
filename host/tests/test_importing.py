"""Imported scikit-learn models give scikit-learn's answers, in NumPy and on MicroPython."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    IsolationForest,
    RandomForestClassifier,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from smidgen_host import Board, from_sklearn
from smidgen_host.board.lines import ProcessLine
from smidgen_host.errors import UserError

CLASSIFIERS = {
    "tree": lambda: DecisionTreeClassifier(random_state=0),
    "forest": lambda: RandomForestClassifier(15, max_depth=6, random_state=0),
    "tied votes": lambda: RandomForestClassifier(2, random_state=0),
    "best first": lambda: RandomForestClassifier(
        5, max_leaf_nodes=20, class_weight="balanced", random_state=0
    ),
    "extra trees": lambda: ExtraTreesClassifier(10, min_samples_leaf=5, random_state=0),
}


@pytest.fixture(scope="module")
def board(i386, tmp_path_factory):
    with Board(ProcessLine(i386, folder=tmp_path_factory.mktemp("board"))) as board:
        yield board


def table(classes=2, missing=0.1):
    random = np.random.default_rng(0)
    labels = random.integers(0, classes, 400)
    values = (random.normal(size=(400, 5)) + labels[:, None]) * [1, 1e-3, 1e9, -1, 1]
    values[:, 4] = values[:, 4].round()
    values[:, :2][random.random((400, 2)) < missing * (1 + labels[:, None] % 2)] = np.nan
    return values.astype(np.float32), labels


def probes(estimator, values):
    """Rows that reach a split, with the value on its threshold, either side of it, or missing."""
    rows = [values]
    members = getattr(estimator, "estimators_", [estimator])[:3]
    drawn = getattr(estimator, "estimators_features_", [np.arange(5)] * 3)
    for member, inputs in zip(members, drawn, strict=False):
        inputs, tree = inputs if len(inputs) < 5 else np.arange(5), member.tree_
        visitors = member.decision_path(values[:, inputs]).toarray().argmax(axis=0)
        splits = np.flatnonzero((tree.feature >= 0) & np.isfinite(tree.threshold))
        on = tree.threshold[splits].astype(np.float32)
        for value in (on, np.nextafter(on, -np.inf), np.nextafter(on, np.inf), np.nan):
            rows.append(values[visitors[splits]])
            rows[-1][np.arange(len(splits)), inputs[tree.feature[splits]]] = value
    return np.concatenate(rows)


def answers_on(board, model, rows):
    board.put(model)
    assert_array_equal(board.score(rows), model.score(rows))
    assert_array_equal(board.predict(rows), model.predict(rows))
    return model.predict(rows)


@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_classifiers_answer_as_scikit_learn(board, kind, classes, missing):
    values, labels = table(classes, missing)
    estimator = CLASSIFIERS[kind]().fit(values, labels)
    model, rows = from_sklearn(estimator), probes(estimator, values)
    shares = estimator.predict_proba(rows)
    votes = model.votes(rows) / (65535 * model.job.members())
    assert_allclose(votes - votes[:, :1], shares - shares[:, :1], rtol=0, atol=1 / 65535)
    second, first = np.sort(shares)[:, -2:].T
    clear = (first - second > 1 / 65535) | (kind in ("tree", "tied votes"))
    assert clear.mean() > 0.99
    assert_array_equal(answers_on(board, model, rows)[clear], estimator.predict(rows)[clear])


@pytest.mark.parametrize(
    "options",
    [{}, {"contamination": 0.05}, {"max_features": 3, "contamination": 0.4}, {"max_samples": 8}],
)
def test_isolation_forests_answer_as_scikit_learn(board, options):
    values = table()[0]
    forest = IsolationForest(n_estimators=30, random_state=0, **options).fit(values)
    model, rows = from_sklearn(forest), np.vstack([probes(forest, values), [[1e30] * 5]], dtype="f")
    margins = forest.decision_function(rows)
    clear = np.abs(margins) > 0.0002
    assert clear.mean() > 0.98
    assert 0 < np.mean(margins < 0) < 1
    assert_array_equal(answers_on(board, model, rows)[clear], margins[clear] < 0)
    assert np.corrcoef(model.score(rows), np.log(-forest.score_samples(rows)))[0, 1] > 0.99999


@pytest.mark.parametrize("trees", [1, 3, 10, 100])
def test_repeated_rows_on_an_isolation_forests_threshold_are_normal(trees):
    values = np.random.default_rng(trees).integers(0, 3, (1000, 2)).astype(np.float32)
    forest = IsolationForest(n_estimators=trees, contamination=0.2, random_state=0).fit(values)
    assert (forest.decision_function(values) == 0).any()
    assert_array_equal(from_sklearn(forest).predict(values), forest.predict(values) == -1)


def test_the_largest_forest_keeps_its_sums_in_range(board):
    values, labels = table()
    forest = RandomForestClassifier(1024, max_depth=1, random_state=0).fit(values[:, 2:], labels)
    answers = answers_on(board, from_sklearn(forest), values[:, 2:])
    assert_array_equal(answers, forest.predict(values[:, 2:]))


def test_a_leaf_of_two_classes_takes_one_word():
    tree = DecisionTreeClassifier(max_depth=6, random_state=0).fit(*table())
    assert len(from_sklearn(tree).sections["TREE"]) <= 3 * tree.get_n_leaves()


def test_names_reach_the_command_line(smidgen):
    values, labels = table(3)
    frame, names = pd.DataFrame(values, columns=list("abcde")), np.array(["x", "y", "z"])[labels]
    forest = CLASSIFIERS["forest"]().fit(frame, names)
    from_sklearn(forest).save("forest.smg")
    frame[list("edcba")].to_csv("rows.csv", index=False)
    lines = smidgen("predict", "forest.smg", "rows.csv").lines
    assert [line.split(",")[0] for line in lines] == forest.predict(frame).tolist()
    assert "imported" in smidgen("inspect", "forest.smg").out


class Cautious(DecisionTreeClassifier):
    def predict(self, X):
        return self.predict_proba(X)[:, 1] > 0.1


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda X, y: RandomForestClassifier(), "not fitted"),
        (lambda X, y: DecisionTreeRegressor().fit(X, y), "not a DecisionTreeRegressor"),
        (lambda X, y: GradientBoostingClassifier(n_estimators=1).fit(X, y), "not a Gradient"),
        (lambda X, y: make_pipeline(StandardScaler(), DecisionTreeClassifier()), "raw values"),
        (lambda X, y: DecisionTreeClassifier().fit(X, np.c_[y, y]), "several outputs"),
        (lambda X, y: DecisionTreeClassifier().fit(X, 0 * y), "from 2 to 64"),
        (lambda X, y: DecisionTreeClassifier().fit(X, np.arange(400) % 65), "from 2 to 64"),
        (lambda X, y: Cautious().fit(X, y), "predict of its own"),
    ],
)
def test_what_cannot_be_imported_is_refused(make, cause):
    with pytest.raises(UserError, match=cause):
        from_sklearn(make(*table(missing=0)))
