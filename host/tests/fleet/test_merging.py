import numpy as np
import pytest

from smidgen_host import Board
from smidgen_host.errors import UserError
from smidgen_host.fleet.merging import merge
from smidgen_host.model_file import SavedModel, decode
from smidgen_host.names import Names
from smidgen_host.problem import Problem
from smidgen_host.reference.ensembles.forest import split_trees
from smidgen_host.reference.rows import Rows
from smidgen_host.reference.training import fit
from smidgen_host.summary import ram_to_predict
from smidgen_host.tables import Column

COLUMNS = (Column("heat"), Column("gear", ("low", "high", "idle")), Column("hum"))
NAMES = Names(COLUMNS, ("ok", "hot", "stuck"))


def readings(seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(600, 3)).astype(np.float32)
    values[:, 1] = random.integers(3, size=600)
    labels = np.where(values[:, 0] > 0.7, 1, 2 * (values[:, 1] == 1))
    values[random.random(values.shape) < 0.03] = np.nan
    return values, labels


def trained(values, labels, names=NAMES, method="costing", **options):
    problem = Problem(Rows(values, labels, np.ones((len(labels), 1), np.float32)), names)
    job = problem.job(method, 16384, **{"rounds": 8, **options})
    return SavedModel(fit(job, problem.rows), names)


def test_columns_classes_and_categories_are_matched_by_name():
    values, labels = readings(1)
    other = values[:, ::-1].copy()
    other[:, 1] = 3 - other[:, 1]
    columns = (Column("HUM"), Column("Gear", ("reverse", "idle", "High", "low")), Column("heat"))
    second = trained(other, 2 - labels, Names(columns, NAMES.classes[::-1]))
    first = trained(*readings(0))
    merged = merge({"a": first, "b": second})
    model = decode(merged.model.to_bytes())
    assert model.names.columns[1].categories == ("low", "high", "idle", "reverse")
    assert (model.job.method, merged.recoded) == ("imported", ["b"])
    both = first.votes(values) + second.votes(other)[:, ::-1]
    assert np.abs(model.votes(values) - both).max() < 0.02 * both.max()


def test_boards_share_the_budget_and_the_vote(x64, tmp_path):
    values, labels = readings(0)
    large = trained(values, labels, rounds=40)
    small = trained(values, (labels + 1) % 3, rounds=2)
    whole = merge({"large": large, "small": small})
    assert whole.kept == [40, 2]
    votes, rows = whole.model.votes(values), np.arange(600)
    assert np.median(votes[rows, labels] / votes[rows, (labels + 1) % 3].clip(1)) == pytest.approx(
        1, abs=0.05
    )
    other = trained(*readings(1), rounds=40)
    tight = merge({"a": large, "b": other}, 6000)
    assert 5800 < ram_to_predict(tight.model) <= 6000
    first, second = (
        [tree.nbytes for tree in split_trees(model.sections["TREE"])][:kept]
        for model, kept in zip((large, other), tight.kept, strict=True)
    )
    assert abs(sum(first) - sum(second)) <= 2 * max(first + second)  # the last may be a filler
    with Board(x64) as board:
        board.put(tight.model, str(tmp_path / "merged.smg"))
        np.testing.assert_array_equal(board.answers(values), tight.model.answers(values))
        assert np.mean(board.predict(values) == labels) > 0.95


def test_what_cannot_be_merged_is_refused():
    values, labels = readings(0)
    good = trained(values, labels)
    renamed = Names((Column("cold"), *COLUMNS[1:]), NAMES.classes)
    numeric = Names((COLUMNS[0], Column("gear"), COLUMNS[2]), NAMES.classes)
    for complaint, other in {
        "Only trees": trained(values, labels, learner="bayes"),
        "detector": trained(values, 0 * labels, Names(COLUMNS, ("0", "1")), "anomaly"),
        "column 'cold'": trained(values, labels, renamed),
        "class 'wet'": trained(values, labels, Names(COLUMNS, ("ok", "hot", "wet"))),
        "numbers or categories": trained(values, labels, numeric),
        "number of inputs": trained(values[:, :2], labels, Names(COLUMNS[:2], NAMES.classes)),
        "b does not": SavedModel(good),
    }.items():
        with pytest.raises(UserError, match=complaint):
            merge({"a": good, "b": other})
    with pytest.raises(UserError, match="Raise --ram"):
        merge({"a": good, "b": good}, 3000)
