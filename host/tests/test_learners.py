"""The reference against scikit-learn, so that it and the device cannot be wrong together."""

import numpy as np
import pytest
from problems import easy_rows
from sklearn.naive_bayes import CategoricalNB
from sklearn.tree import DecisionTreeClassifier

from smidgen_host.problem import make_job
from smidgen_host.reference.edges import from_bins, to_bins
from smidgen_host.reference.model import Model
from smidgen_host.reference.registry import learner_class
from smidgen_host.reference.rows import Rows, to_keys
from smidgen_host.reference.sample import Sample
from smidgen_host.reference.training import fit


def one_member(learner, classes, **options):
    """Its answers on its own sample, and the sample."""
    rows = easy_rows(600, 4, classes, rare=0.6)
    job = make_job("costing", 4, classes, 65536, learner=learner, rounds=1, bins=16, **options)
    edges = fit(job, rows).sections["EDGE"]
    bins = to_bins(job, edges.reshape(4, 16), to_keys(rows.features))
    sample = Sample(bins, rows.labels, np.where(rows.labels == 1, 60, 30))
    model = Model(job, {"EDGE": edges})
    model.ensemble.add(learner_class(job)(job, edges.reshape(4, 16)).fit(sample, 0))
    job.trained = 1
    return model.ensemble.votes(from_bins(edges.reshape(4, 16), bins)).argmax(axis=0), sample


@pytest.mark.parametrize("classes", [2, 4])
def test_a_tree_is_the_one_that_scikit_learn_grows(classes):
    answers, sample = one_member("tree", classes, leaves=6, tries=4, leaf_rows=1)
    tree = DecisionTreeClassifier(max_leaf_nodes=6).fit(sample.bins, sample.labels, sample.weights)
    np.testing.assert_array_equal(answers, tree.predict(sample.bins))


@pytest.mark.parametrize("classes", [2, 4])
def test_bayes_differs_from_scikit_learns_only_in_smoothing(classes):
    answers, sample = one_member("bayes", classes)
    bayes = CategoricalNB(alpha=30 / classes).fit(sample.bins, sample.labels, sample.weights)
    assert np.mean(answers == bayes.predict(sample.bins)) > 0.99


def test_costs_move_the_decision_to_where_they_balance():
    random = np.random.default_rng(0)
    chance = random.random((40_000, 1)).astype(np.float32)
    labels = (random.random(40_000) < chance[:, 0]).astype(int)
    rows = Rows(chance, labels, np.where(labels, 9, 1).astype(np.float32)[:, None])
    grid = np.linspace(0, 1, 1000, dtype=np.float32)[:, None]
    for method, boundary in (("costing", 0.1), ("bagging", 0.5)):
        answers = fit(make_job(method, 1, 2, 32768), rows).predict(grid)
        assert 1 - answers.mean() == pytest.approx(boundary, abs=0.03)


def test_rows_sorted_by_label_train_as_well_as_shuffled_ones():
    rows, test = easy_rows(20_000), easy_rows(5000, seed=1)
    order = np.argsort(rows.labels, kind="stable")
    ordered = Rows(rows.features[order], rows.labels[order], rows.costs[order])
    job = make_job("costing", 4, 2, 32768)
    shuffled, by_label = (
        fit(job, r).predict(test.features) == test.labels for r in (rows, ordered)
    )
    assert by_label.mean() == pytest.approx(shuffled.mean(), abs=0.015)
    assert by_label.mean() > 0.9


def test_missing_values_and_categories_carry_information():
    random = np.random.default_rng(0)
    values = np.column_stack([random.normal(size=3000), random.integers(0, 9, 3000) * 101])
    values[random.random(3000) < 0.2, 0] = np.nan
    labels = (np.isnan(values[:, 0]) ^ np.isin(values[:, 1], (202, 707))).astype(int)
    rows = Rows(values.astype(np.float32), labels, np.ones((3000, 1), np.float32))
    model = fit(make_job("costing", 2, 2, 32768, categorical=(1,)), rows)
    np.testing.assert_array_equal(model.predict(rows.features), labels)
