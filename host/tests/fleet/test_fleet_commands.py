import csv
import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score

from smidgen_host import load
from smidgen_host.cli import main
from smidgen_host.fleet.distilling import for_fleet
from smidgen_host.fleet.folding import fold, standardised
from smidgen_host.names import Names
from smidgen_host.summary import ram_to_predict
from smidgen_host.tables import Column

OPTIONS = ["--label", "state", "--task", "pump", "--view", "acc_*", "--view", "amps,gear"]
PUMPS = np.array(["north", "../South", "=1+1"])[np.arange(600) % 3]
TRUTH = np.where(np.arange(600) % 20 == 0, "fault", "ok")
FEW = np.where(np.arange(600) < 90, TRUTH, "")


def write(path, labels=FEW, seed=0, rows=slice(None)):
    random = np.random.default_rng(seed)
    values = random.normal(size=(600, 4)) + 4 * (TRUTH == "fault")[:, None]
    values = (values + 4 * (np.arange(600) % 3)[:, None]).round(3).astype(str)
    values[random.random(values.shape) < 0.02] = ""
    table = np.column_stack([PUMPS, values, random.choice(["low", "high"], 600), labels])
    with open(path, "w", newline="") as file:
        head = ["pump", "acc_x", "acc_y", "acc_z", "amps", "gear", "state"]
        csv.writer(file).writerows([head, *table[rows]])


def f1(output, truth=TRUTH):
    return f1_score(truth, [row[0] for row in csv.reader(output.splitlines())], pos_label="fault")


@pytest.fixture
def smidgen(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("few.csv")
    return lambda *arguments: (main(list(arguments)), *capsys.readouterr())


@pytest.mark.parametrize("method", ["blend", "m2lid"])
def test_label_fills_in_every_row_and_keeps_the_given_ones(smidgen, method):
    labels = FEW.copy()
    labels[1] = "fault"
    write("few.csv", labels)
    status, output, _ = smidgen("label", "few.csv", *OPTIONS, "--method", method)
    assert status == 0 and f1(output) > 0.85
    assert output.splitlines()[1].startswith("fault,")
    assert smidgen("label", "few.csv", *OPTIONS, "--method", method)[1] == output


def test_the_next_rows_are_unlabelled_and_on_both_sides_of_the_cut(smidgen):
    listed = list(
        csv.DictReader(smidgen("label", "few.csv", *OPTIONS, "--next", "20")[1].splitlines())
    )
    assert len({row["row"] for row in listed if FEW[int(row["row"]) - 1] == ""}) == 20
    assert [row["prediction"] for row in listed] == ["fault", "ok"] * 10
    assert all(0.8 < float(row["score"]) < 0.99 for row in listed)
    assert {row["task"] for row in listed} == {"north", "../South", "'=1+1"}


@pytest.mark.parametrize(
    ("labels", "options", "complaint"),
    [
        (np.where(FEW == "ok", "ok", ""), [], "no rare label"),
        (np.full(600, ""), [], "no labels"),
        (np.where(FEW == "", "-1", FEW), [], "3 different labels"),
        (
            np.where(np.arange(600) % 20 == 0, "fault", np.where(np.arange(600) == 1, "ok", "")),
            [],
            "--rare",
        ),
        (FEW, ["--view", "gyro_*"], "matches no column"),
        (FEW, ["--view", "state"], "no column that is an input"),
        (FEW, ["--task", "amps"], "is empty"),
        (FEW, ["--ram", "1K"], "needs at least"),
        (FEW, ["--per-task"], "names a folder"),
    ],
)
def test_mistakes_leave_the_output_alone(smidgen, labels, options, complaint):
    write("few.csv", labels)
    Path("old.smg").write_text("old")
    status, _, message = smidgen("distil", "few.csv", *OPTIONS, *options, "-o", "old.smg")
    assert status == 2 and complaint in message
    assert Path("old.smg").read_text() == "old"


def test_each_task_gets_a_model_for_its_raw_rows(smidgen):
    options = [*OPTIONS, "--ram", "12K", "--json"]
    models = json.loads(smidgen("distil", "few.csv", *options, "--per-task", "-o", "out")[1])
    files = {"north": "north.smg", "../South": "_._South.smg", "=1+1": "_1_1.smg"}
    assert {entry["model"] for entry in models["models"]} == {f"out/{f}" for f in files.values()}
    for pump, file in files.items():
        write("new.csv", seed=1, rows=pump == PUMPS)
        assert f1(smidgen("predict", f"out/{file}", "new.csv")[1], TRUTH[pump == PUMPS]) > 0.8
        assert ram_to_predict(load(f"out/{file}")) <= 12 * 1024


@pytest.mark.parametrize("learner", ["tree", "bayes"])
def test_folding_is_exact(learner):
    random = np.random.default_rng(0)
    mean, deviation = np.array([1e6, -0.3, 0]), np.array([0.7, 1e-3, 1])
    values = (random.normal(size=(3000, 3)) * deviation + mean).astype(np.float32)
    values[:, 2] = random.integers(3, size=3000)
    scores = standardised(values, mean, deviation)
    labels = 1 * (scores[:, 0] + scores[:, 1] > (scores[:, 2] == 1))
    values[::17, 0] = scores[::17, 0] = np.nan
    names = Names((Column("a"), Column("b"), Column("c", ("x", "y", "z"))), ("0", "1"))
    model = for_fleet(scores[:500], labels[:500], np.ones(500), names, 16384, learner=learner)
    np.testing.assert_array_equal(fold(model, mean, deviation).score(values), model.score(scores))


def test_merge_joins_what_separate_boards_learned(smidgen):
    for seed in (1, 2):
        write("all.csv", TRUTH, seed, PUMPS == "north")
        smidgen("train", "all.csv", "--label", "state", "--ignore", "pump", "-o", f"{seed}.smg")
    status, output, _ = smidgen("merge", "1.smg", "2.smg", "-o", "m.smg", "--ram", "5K", "--json")
    assert status == 0 and json.loads(output)["ram_to_predict"] <= 5 * 1024
    write("new.csv", seed=3, rows=PUMPS == "north")
    assert f1(smidgen("predict", "m.smg", "new.csv")[1], TRUTH[PUMPS == "north"]) > 0.8
    assert smidgen("merge", "1.smg", "2.smg", "-o", "1.smg")[0] == 2


def test_the_demo_runs_on_micropython_and_names_its_plot(smidgen, x64, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    status, output, _ = smidgen("demo", "fleet")
    assert status == 0 and "differ from NumPy's: 0" in output
    assert Path(output.split("The plot is ")[1].strip()).read_bytes().startswith(b"\x89PNG")
