"""Every method and learner with its defaults, through every way in, on small and large inputs."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from smidgen_host import AnomalyDetector, Board, CostingClassifier, QueryClassifier
from smidgen_host.problem import DETECTORS

from .data import FEATURES, constructor, every_pair, live_program, noisy_classes
from .results import Table, rounded
from .workbench import Workbench, seconds

_SMALL, _LARGE = 500, 5000
_SQUEEZED_ROWS = 200  # a model allocates all that it needs at the start

_SETUP = """\
import smidgen
rows = {rows}
items = rows if {detects} else [(row, label[0]) for row, label in zip(rows, {labels})]
calls = [(row,) for row in rows] if {detects} else items
small = items[:{small}]
"""


def measure(bench: Workbench) -> Iterator[Table]:
    values, labels = noisy_classes(_LARGE)
    data = {"rows": bench.put_rows("rows", values)}
    data["labels"] = bench.put_rows("labels", labels[:, None].astype("h"))
    sizes = [(values[:count], labels[:count]) for count in (_SMALL, _LARGE)]
    files = [_write_table(bench.folder / f"{len(y)}.csv", x, y) for x, y in sizes]
    api, link, estimators, commands = [], [], [], []
    with Board("unix") as board:
        for pair in every_pair():
            name = ", ".join(pair)
            api.append([name, *_board_api(bench, data, *pair)])
            link.append([name, *_millis(_link(board, *pair, *size) for size in sizes)])
            if pair[0] != "csq-random":  # the paper's baseline, which has no estimator
                estimators.append([name, *_millis(_estimator(*pair, *size) for size in sizes)])
            commands.append([name, *_millis(_commands(*pair, file) for file in files)])
    head = [
        f"{step}, {count:,} rows" for step in ("train", "predict") for count in (_SMALL, _LARGE)
    ]
    api_head = [f"`fit` ms, {count:,} rows" for count in (_SMALL, _LARGE)]
    yield Table("The board API", ["", *api_head, "`learn` us", "`predict` us", "heap"], api)
    yield Table("Milliseconds through the link", ["", *head], link)
    yield Table("Milliseconds through the estimators", ["", *head], estimators)
    yield Table("Milliseconds through the command line, start-up included", ["", *head], commands)


def _millis(by_size: Iterator[tuple[float, float]]) -> list[str]:
    return [rounded(1e3 * time) for times in zip(*by_size, strict=True) for time in times]


def _board_api(bench: Workbench, data: dict[str, str], method: str, learner: str) -> list[str]:
    model, detects = constructor(method, learner), method in DETECTORS
    setup = _SETUP.format(detects=detects, small=_SMALL, **data)
    setup += f"first, second = {model}, {model}\nlive = {constructor(method, learner, drift=True)}"
    contenders = {
        "small": "first.fit(small)",
        "large": "second.fit(items)",
        "learn": "for call in calls: live.learn(*call)",
        "predict": "for row in rows: second.predict(row)",
    }
    small, large, learn, predict = bench.race(setup, contenders, 1).values()
    program = live_program(model, _SQUEEZED_ROWS)
    figures = 1e3 * small, 1e3 * large, 1e6 * learn / _LARGE, 1e6 * predict / _LARGE
    return [*map(rounded, figures), bench.smallest_heap(program)]


def _link(
    board: Board, method: str, learner: str, values: np.ndarray, labels: np.ndarray
) -> tuple[float, float]:
    y = None if method in DETECTORS else labels
    training = seconds(lambda: board.train(values, y, method=method, learner=learner))
    return training, seconds(lambda: board.predict(values))


def _estimator(
    method: str, learner: str, values: np.ndarray, labels: np.ndarray
) -> tuple[float, float]:
    kind = QueryClassifier if method.startswith("csq") else CostingClassifier
    model = (AnomalyDetector if method in DETECTORS else kind)(method=method, learner=learner)
    return seconds(lambda: model.fit(values, labels)), seconds(lambda: model.predict(values))


def _commands(method: str, learner: str, table: Path) -> tuple[float, float]:
    def smidgen(*arguments: str | Path) -> float:
        command = [sys.executable, "-m", "smidgen_host", *arguments]
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True))

    model = table.with_suffix(".smg")
    options = ["--method", method, "--learner", learner]
    options += ["--ignore" if method in DETECTORS else "--label", "fault"]
    return smidgen("train", table, "-o", model, *options), smidgen("predict", model, table)


def _write_table(path: Path, values: np.ndarray, labels: np.ndarray) -> Path:
    header = ",".join([*(f"sensor{at}" for at in range(FEATURES)), "fault"])
    np.savetxt(path, np.column_stack([values, labels]), "%g", ",", header=header, comments="")
    return path
