import math

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import f1_score

from smidgen_host import M2LID
from smidgen_host.errors import UserError
from smidgen_host.fleet.labelling import fill_labels
from smidgen_host.fleet.shapes import SHAPES, find_borders
from smidgen_host.m2lid import false_negative_bound, neighbours


def machines(seed=0, rows=600):
    """Three machines with their own levels and gains. The last has no label at all."""
    tasks, truth = np.arange(rows) % 3, 1 * (np.arange(rows) % 20 == 0)
    noise = np.random.default_rng(seed).normal(size=(rows, 8))
    values = (noise + 3 * truth[:, None] + 50 * tasks[:, None]) * (1 + tasks[:, None])
    labels = np.where((np.arange(rows) < 100) & (tasks < 2), truth, -1)
    return np.hsplit(values, 2), labels, tasks, truth


def test_a_frame_with_its_columns_in_another_order_is_refused():
    views, labels, tasks, _ = machines()
    frame = pd.DataFrame(views[0], columns=list("abcd"))
    model = M2LID().fit(frame, labels, tasks)
    assert model.predict(frame, tasks).any()
    with pytest.raises(UserError, match="in fit it had"):
        model.predict(frame[list("bacd")], tasks)


def test_a_task_without_labels_learns_from_the_others():
    views, labels, tasks, truth = machines()
    last = tasks == 2
    assert f1_score(truth[last], M2LID().fit_predict(views, labels, tasks)[last]) > 0.85
    assert f1_score(truth[last], M2LID(beta=0).fit_predict(views, labels, tasks)[last]) < 0.5


def test_new_rows_are_scored_in_their_own_task():
    views, labels, tasks, _ = machines()
    names = np.array(["z", "y", "x"])[tasks]
    model = clone(M2LID(n_neighbors=10)).fit(views, labels, names)
    new, _, _, truth = machines(seed=1)
    answers = model.predict(new, names)
    assert f1_score(truth, answers) > 0.85
    assert (model.predict([view[tasks == 1] for view in new], "y") == answers[tasks == 1]).all()
    for task, complaint in (("w", "is new"), (None, "several tasks")):
        with pytest.raises(UserError, match=complaint):
            model.predict(new, task)
    with pytest.raises(UserError, match="as in fit"):
        model.predict(new[0], names)


@pytest.mark.parametrize("coupling", [0.1, 100])
@pytest.mark.parametrize("seed", range(3))
def test_the_objective_never_rises(seed, coupling):
    objective = M2LID(coupling=coupling, tol=0).fit(*machines(seed, 200)[:3]).objective_
    assert len(objective) == 11 and objective[-1] < objective[0]
    assert (np.diff(objective) <= 1e-12 * objective[0]).all()


def test_sparse_and_dense_views_mix():
    views, labels, tasks, truth = machines()
    rates = np.where((np.arange(40) < 10) == truth[:, None], 0.8, 0.02)
    words = sparse.csr_array(
        np.random.default_rng(0).poisson(rates) * (np.arange(600) != 7)[:, None]
    )
    for given in ([words], [words, views[0]]):
        model = M2LID().fit(given, labels, tasks)
        assert f1_score(truth, model.transduction_) > 0.85
        assert f1_score(truth, model.predict(given, tasks)) > 0.85
        assert f1_score(truth, fill_labels(given, labels, tasks).filled) > 0.85


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("trouble", ["duplicates", "missing", "dead sensor", "tiny task"])
def test_awkward_rows(trouble):
    views, labels, tasks, truth = machines()
    if trouble == "duplicates":
        copies = (np.arange(600) >= 300) & (truth == 0)
        for view in views:
            view[copies] = view[21 + tasks[copies]]
    elif trouble == "missing":
        views[0][np.random.default_rng(0).random(views[0].shape) < 0.2] = np.nan
        views[1][5], views[1][:, 0] = np.inf, np.nan
    elif trouble == "dead sensor":
        views += [np.full((600, 2), 0.1), np.full((600, 1), np.nan)]
    else:
        tasks[-1] = 3
    model = M2LID().fit(views, labels, tasks)
    assert np.isfinite(model.scores_).all()
    assert f1_score(truth, model.transduction_) > 0.8


def test_a_healthy_machine_gets_few_flags_by_default():
    views, labels, tasks, truth = machines()
    kept = (tasks < 2) | (truth == 0)
    filled = fill_labels([view[kept] for view in views], labels[kept], tasks[kept], 20 / 590).filled
    assert filled.sum() == 20 and filled[tasks[kept] == 2].sum() <= 2


@pytest.mark.parametrize(
    ("labels", "complaint"),
    [
        ([0, -1, -1], "No row is labelled rare"),
        ([1, np.nan, 1], "No row is labelled common"),
        ([0, 1, 2], "1 for rare"),
        (["ok", "bad", ""], "1 for rare"),
        ([0, 1], "each of 3 rows"),
    ],
)
def test_labels_that_cannot_teach(labels, complaint):
    with pytest.raises(UserError, match=complaint):
        M2LID().fit(np.eye(3), labels)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_top_border_points_lie_on_the_outline(shape):
    assert np.mean([find_borders(shape, seed).on_outline(20) for seed in range(5)]) >= 0.75


def test_a_large_task_finds_most_of_its_true_neighbours(monkeypatch):
    points = np.random.default_rng(0).normal(size=(6000, 8))
    exact = neighbours.nearest_others(points, 10, 0)[1]
    monkeypatch.setattr(neighbours, "EXACT_ROWS", 3000)
    found = neighbours.nearest_others(points, 10, 0)[1]
    assert 0.8 < (found[:, :, None] == exact[:, None]).any(axis=2).mean() < 1
    assert (found != np.arange(6000)[:, None]).all()


def test_the_bound():
    rates = {"rare_share": 0.1, "views": 3, "miss": 0.2, "false_alarm": 0.1, "border": 0.25}
    mean = 0.75 * (0.1 * 0.2 * 0.5 - 0.5 * 0.9 * 0.9)
    assert false_negative_bound(0.5, **rates) == pytest.approx(math.exp(-6 * mean**2 / 0.25))
    assert false_negative_bound(0.001, **rates) == 1
