"""Reports, sweeps, and the splits that make their figures honest."""

import json
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from smidgen_host import load

HOSTILE = ["<script>alert(1)</script>", '"><img src=x onerror=alert(1)>', "$\\frac{$ {{7*7}}"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.sources, self.texts = set(), [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts += [data.strip()] if data.strip() else []

    def after(self, text, count):
        at = self.texts.index(text) + 1
        return self.texts[at : at + count]


@pytest.fixture
def frame(smidgen):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(800, 3)).round(3), columns=HOSTILE)
    faulty = random.random(800) < 0.2
    frame[HOSTILE[1]] += 4 * faulty
    frame["state"] = np.where(faulty, "</table><b>", "ok")
    frame.to_csv("rows.csv", index=False)
    return frame


@pytest.mark.parametrize("method", ["costing", "anomaly"])
def test_the_report_shows_what_compare_found(smidgen, frame, method):
    options = ["--label", "state", "--method", method, "--rounds", 4, "--json"]
    found = json.loads(smidgen("compare", "rows.csv", *options, "--report", "r.html").out)
    page = Page("r.html")
    device, reference, baseline = map(float, page.after("accuracy", 3))
    assert device == reference == pytest.approx(found["device"]["accuracy"], abs=1e-4)
    assert baseline > 0.8
    cells = [text for text in page.after("Confusion matrix", 9) if text.isdigit()]
    assert sum(map(int, cells)) == found["test_rows"]
    assert next(text for text in page.texts if text in HOSTILE) == HOSTILE[1]
    assert set(HOSTILE) <= set(page.texts)
    assert not page.tags & {"script", "b", "link"}
    assert [source.partition(",")[0] for source in page.sources] == 2 * [
        "data:image/svg+xml;base64"
    ]


def test_train_reports_on_held_out_rows_but_saves_the_whole_model(smidgen, frame):
    command = ["train", "rows.csv", "--label", "state", "--rounds", 3, "-o"]
    smidgen(*command, "plain.smg")
    smidgen(*command, "reported.smg", "--report", "r.html")
    assert load("plain.smg").to_bytes() == load("reported.smg").to_bytes()
    assert "Trained on 560 rows and tested on 240" in " ".join(Page("r.html").texts)


@pytest.mark.parametrize("costs", ["--cost skip,fix", "--cost paid --action did"])
def test_costs_of_actions_have_a_report(smidgen, frame, costs):
    frame = frame.assign(skip=5 * (frame.pop("state") != "ok"), fix=1, did=["skip", "fix"] * 400)
    frame["paid"] = np.where(frame.did == "skip", frame.skip, frame.fix)
    frame[[name for name in frame if name in HOSTILE or name in costs]].to_csv("a.csv", index=False)
    smidgen("train", "a.csv", *costs.split(), "--rounds", 4, "-o", "m.smg", "--report", "r.html")
    page = Page("r.html")
    assert min(map(float, page.after("savings", 2))) > 0.4
    assert ("Confusion matrix" in page.texts) == ("--action" not in costs)


def test_training_on_the_host_loads_no_report_or_board(frame):
    program = (
        "import sys; from smidgen_host.cli import main\n"
        "assert main('train rows.csv --label state -o m.smg --rounds 1'.split()) == 0\n"
        "unused = {'matplotlib', 'jinja2', 'sklearn', 'pandas', 'mpremote'} & set(sys.modules)\n"
        "assert not unused, unused"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_detector_without_labels_has_a_report(smidgen, frame):
    smidgen("train", "rows.csv", "--ignore", "state", "-o", "m.smg", "--report", "r.html")
    assert "False alarms by round" in Page("r.html").texts


@pytest.mark.parametrize(
    "mistake",
    ["--report rows.csv", "--report m.smg", "--report r.html --split group", "--split time"],
)
def test_a_mistake_leaves_the_files_alone(smidgen, frame, mistake):
    Path("m.smg").write_text("old")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    smidgen("train", "rows.csv", "--label", "state", "-o", "m.smg", *mistake.split(), code=2)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_sweep_gives_compares_figure_for_each_budget_that_fits(smidgen, frame):
    options = ["rows.csv", "--label", "state", "--rounds", 4, "--json"]
    result = smidgen("sweep", *options, "--ram", "16K,1K,8K", "--repeats", 2, "-o", "plot.png")
    swept = json.loads(result.out)
    assert "Skipped 1K" in result.err
    assert [point["ram"] for point in swept["budgets"]] == [8192, 16384]
    compared = json.loads(smidgen("compare", *options, "--ram", "8K").out)
    assert swept["budgets"][0]["by_seed"][0] == compared["device"]["savings"]
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_sweep_names_the_smallest_budget_that_will_do(smidgen):
    values = np.random.default_rng(0).uniform(size=(4000, 2))
    squares = (values * 3).astype(int) @ [1, 3]
    pd.DataFrame(values, columns=["a", "b"]).assign(y=squares).to_csv("grid.csv", index=False)
    options = ["--ram", "5K,64K,65K", "--rounds", 3, "--repeats", 1]
    assert "64K is the smallest" in smidgen("sweep", "grid.csv", "--label", "y", *options).out


def test_a_sweep_of_a_detector_needs_anomalies(smidgen, frame):
    assert "--label" in smidgen("sweep", "rows.csv", "--ignore", "state", code=2).err


@pytest.mark.parametrize(
    ("options", "said", "leaks"),
    [
        ("--split random --ignore run", "a random 30% of each class", True),
        ("--group run", "groups in run", False),
        ("--ignore run", "the last 30% in order of when", False),
    ],
)
def test_splits_keep_near_copies_on_one_side(smidgen, options, said, leaks):
    """Each run has a level and a class of its own, so only a leak can beat chance."""
    random, runs = np.random.default_rng(0), np.repeat(np.arange(60), 20)
    frame = pd.DataFrame({"when": pd.date_range("2024-01-01", periods=1200, freq="min")})
    frame = frame.assign(run=runs, y=runs % 2)
    frame[["a", "b", "c"]] = random.normal(size=(60, 3))[runs]
    frame.sample(frac=1, random_state=0).to_csv("runs.csv", index=False)
    command = ["compare", "runs.csv", "--label", "y", "--rounds", 8, "--json", *options.split()]
    found = json.loads(smidgen(*command).out)
    assert said in found["split"]
    assert (found["device"]["accuracy"] > 0.85) == leaks
