"""The main commands, as a user runs them."""

import json
import subprocess
import sys

import numpy as np
import pytest
from problems import easy_rows, write_csv

from smidgen_host import load

ROWS = easy_rows(600)
TRAIN = ("train", "data.csv", "--label", "state", "--cost", "price", "--rounds", "5", "-o", "m.smg")


@pytest.fixture(autouse=True)
def data(tmp_path):
    return write_csv(tmp_path / "data.csv", ROWS)


def test_predict_prints_labels_as_typed_and_matches_columns_by_name(smidgen, tmp_path):
    figures = json.loads(smidgen(*TRAIN, "--json").out)
    assert figures["rows"] == 600 and figures["ram_used"] <= 32768 and figures["wire_bytes"] == 0
    assert figures["model_bytes"] == (tmp_path / "m.smg").stat().st_size
    lines = smidgen("predict", "m.smg", "data.csv").lines
    labels = np.array([line.split(",")[0] for line in lines])
    assert np.mean((labels == "fault") == ROWS.labels) > 0.9
    reordered = ["X3 ,extra,x2,x1,x0"] + [f"{d},hi,{c},{b},{a}" for a, b, c, d in ROWS.features]
    (tmp_path / "other.csv").write_text("\n".join(reordered))
    assert smidgen("predict", "m.smg", "other.csv").lines == lines


def test_the_unix_port_saves_the_same_file_as_the_host(smidgen, tmp_path):
    smidgen(*TRAIN)
    on_host = (tmp_path / "m.smg").read_bytes()
    assert json.loads(smidgen(*TRAIN, "--on", "unix", "--json").out)["wire_bytes"] > 0
    assert (tmp_path / "m.smg").read_bytes() == on_host


def test_compare_says_how_it_split_and_exits_1_on_a_difference(smidgen, monkeypatch):
    found = json.loads(smidgen("compare", *TRAIN[1:-2], "--json").out)
    assert found["model_identical"] and found["mismatched_predictions"] == 0
    assert found["test_rows"] == 180 and "random" in found["split"]
    assert found["device"] == found["reference"] and found["device"]["savings"] > 0.5
    monkeypatch.setattr("smidgen_host.reference.learners.tree.FULL_VOTE", 4000)
    assert "DIFFERENT" in smidgen("compare", *TRAIN[1:-2], code=1).out


def test_three_ways_to_give_the_same_costs_train_the_same_model(smidgen, tmp_path):
    (tmp_path / "costs.csv").write_text("true,OK,Fault\nfault,5,1\nok,0,1\n")
    found = []
    for costs in (["--cost", "price"], ["--class-cost", "FAULT=4"], ["--costs", "costs.csv"]):
        smidgen(*TRAIN[:4], *TRAIN[6:], "--ignore", "price", *costs)
        found.append(load("m.smg").sections["TREE"].tolist())
    assert found[0] == found[1] == found[2]


def test_inspect_lists_inputs_classes_and_ram(smidgen):
    smidgen(*TRAIN)
    found = json.loads(smidgen("inspect", "m.smg", "--json").out)
    assert [column["name"] for column in found["columns"]] == ["x0", "x1", "x2", "x3"]
    assert sum(found["ram_by_use"].values()) == found["ram_to_train"] > found["ram_to_predict"]
    assert "fault" in smidgen("inspect", "m.smg").out


def test_a_detector_needs_no_label_and_explains_its_alarms(smidgen, tmp_path):
    smidgen("train", "data.csv", "--ignore", "state,price", "-o", "m.smg")
    (tmp_path / "new.csv").write_text("x0,x1,x2,x3\n0,0,0,0\n0,0,900,0\n?,0,0,0\n")
    lines = [line.split(",") for line in smidgen("predict", "m.smg", "new.csv", "--explain").lines]
    assert [(line[0], line[2]) for line in lines] == [("0", ""), ("1", "x2"), ("1", "x0")]
    before = smidgen("predict", "m.smg", "data.csv").out.count("\n1,")
    smidgen("threshold", "m.smg", "--false-alarms", "20%")
    assert smidgen("predict", "m.smg", "data.csv").out.count("\n1,") > 5 * before


def test_a_detector_given_labels_learns_from_the_normal_rows(smidgen):
    words = ("compare", "data.csv", "--label", "state", "--ignore", "price", "--method", "anomaly")
    found = json.loads(smidgen(*words, "--json").out)
    assert abs(found["rows"] - 0.7 * (ROWS.labels == 0).sum()) < 1 and found["device"]["auc"] > 0.8


def test_labels_stay_text_in_a_spreadsheet(smidgen, data):
    write_csv(data, ROWS, ("-1", '"=HYPERLINK(1,2)"'))
    smidgen(*TRAIN)
    labels = {line.rpartition(",")[0] for line in smidgen("predict", "m.smg", "data.csv").lines}
    assert labels == {"-1", '"\'=HYPERLINK(1,2)"'}


@pytest.mark.parametrize(
    ("change", "words", "expected"),
    [
        (None, ["--ram", "2K"], "needs at least"),
        (None, ["--ram", "lots"], "not a size"),
        (None, ["--label", "stat"], "state"),
        (None, ["--ignore", "nope"], "nope"),
        (None, ["--rounds", "0"], "from 1 to 1024"),
        (None, ["--heap", "64K"], "--on unix"),
        (None, ["--on", "unix", "--heap", "40K"], "memory"),
        (None, ["--false-alarms", "0.1"], "detectors"),
        (None, ["--normal", "ok"], "--method anomaly"),
        (None, ["--input", "int16"], "whole numbers"),
        (
            lambda text: text.replace("ok", "no").replace("fault", "yes") + "1,2,3,4,Y,1\n",
            [],
            "spells",
        ),
        (lambda text: text + "1,2,3,4,Average,1\n", [], "totals"),
        (None, ["-o", "data.csv"], "also an input"),
        (None, ["-o", "nowhere/m.smg"], "no folder"),
        (lambda text: "", [], "empty"),
        (lambda text: text.replace("fault", "ok"), [], "two classes"),
        (lambda text: text + "1,2,3,4,ok,-1\n", [], "line 602"),
        (lambda text: text + "1,2,3,4,ok,\n", [], "missing"),
        (lambda text: text + "1,2,3,4,,1\n", [], "line 602"),
        (lambda text: text + "1,2,oops,4,ok,1\n", [], "x2"),
    ],
)
def test_a_mistake_is_named_and_leaves_the_output(smidgen, data, change, words, expected):
    data.write_text((change or str)(data.read_text()))
    data.with_name("m.smg").write_text("precious")
    assert expected in smidgen(*TRAIN, *words, code=2).err.rpartition("smidgen: ")[2]
    assert data.with_name("m.smg").read_text() == "precious"


def test_an_output_does_not_replace_a_file_of_another_kind(smidgen, tmp_path):
    smidgen("train", "data.csv", "--ignore", "state", "-o", "m.smg")
    (other := tmp_path / "other.csv").write_text("precious")
    for words in (
        (*TRAIN, "-o"),
        (*TRAIN, "--report"),
        ("threshold", "m.smg", "--false-alarms=1%", "-o"),
    ):
        assert "holds something else" in smidgen(*words, other, code=2).err
    assert "the board's own" in smidgen("export", "m.smg", "-o", "main.py", code=2).err
    assert other.read_text() == "precious"


def test_predict_takes_any_spelling_of_yes_and_says_what_it_cannot_use(smidgen, tmp_path):
    rows = [f"{at % 7},{at % 3 == 0},{'ab'[at % 2]},{at % 3 == 0}" for at in range(90)]
    (tmp_path / "doors.csv").write_text("\n".join(["heat,door,site,fault", *rows]))
    said = smidgen("train", "doors.csv", "--label", "fault", "-o", "m.smg").err
    assert "Classes, from 0: False (60), True (30)" in said
    (tmp_path / "new.csv").write_text("heat,door,site\n,1,a\n,0,c\n")
    found = smidgen("predict", "m.smg", "new.csv")
    assert [line.split(",")[0] for line in found.lines] == ["True", "False"]
    assert found.err.splitlines() == [
        "heat: every value is missing",
        "site: 1 of 2 values are unlike training's (a, b)",
    ]


def test_held_out_rows_have_every_class_or_the_gap_is_named(smidgen, tmp_path):
    rows = [
        f"2024-01-01 00:{at:02}:00,{at % 7 + 9 * (at < 10)},{at // 10},{at < 10}"
        for at in range(60)
    ]
    (tmp_path / "early.csv").write_text("\n".join(["when,heat,run,fault", *rows]))
    words = ("early.csv", "--label", "fault", "--ignore", "run", "--rounds", "2")
    found = json.loads(smidgen("compare", *words, "--json").out)
    assert "of each class" in found["split"] and found["device"]["savings"] == 1
    assert "No held-out row is 'True'" in smidgen("compare", *words, "--split", "time").err
    assert "all of one class" in smidgen("sweep", *words, "--split", "time", code=2).err


def test_a_rate_too_low_for_the_rows_is_mentioned(smidgen):
    assert "Expect" not in smidgen("train", "data.csv", "--ignore", "state", "-o", "m.smg").err
    said = smidgen("threshold", "m.smg", "--false-alarms", "0.0001").err
    assert "Expect about 0.17% false alarms" in said


def test_no_window_spans_two_of_records_recordings(smidgen, tmp_path):
    rows = [f"{at % 5},{at // 40},{at // 40}" for at in range(80)]
    (tmp_path / "raw.csv").write_text("\n".join(["x1,label,recording_id", *rows]))
    words = ("train", "raw.csv", "--label", "label", "--window", "16", "-o", "m.smg", "--json")
    assert json.loads(smidgen(*words).out)["rows"] == 2 * 4


def test_predict_names_a_missing_column_or_a_wrong_model(smidgen, tmp_path):
    smidgen(*TRAIN)
    (tmp_path / "new.csv").write_text("x0,x1,x3\n1,2,3\n")
    assert "x2" in smidgen("predict", "m.smg", "new.csv", code=2).err
    assert "not a Smidgen model" in smidgen("predict", "data.csv", "data.csv", code=2).err
    assert "classifier" in smidgen("predict", "m.smg", "data.csv", "--explain", code=2).err


@pytest.mark.parametrize("name", [[], ["anomaly"]])
def test_demos_agree_with_the_reference(smidgen, name):
    assert "identical. Predictions that differ: 0" in smidgen("demo", *name).out


def test_help_imports_nothing_heavy():
    program = "import sys, smidgen_host.cli as c\ntry: c.main([])\nfinally: print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    assert "compare" in loaded
    assert not {"numpy", "rich", "pyarrow", "sklearn"} & set(loaded.split())
