"""The detectors on MicroPython, against river's HalfSpaceTrees in CPython."""

import tracemalloc
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from .data import constructor, live_program, noisy_classes
from .results import Table, rounded
from .workbench import READ_ROWS, Workbench, seconds

_RIVER = import_module("river.anomaly")  # by name, since only the benchmark installs it
_ROWS = 4000
_REPEATS = 5
_DETECTORS = (("anomaly", "nearest"), ("qbad", "tree"))

_RATES = """\
import smidgen, time
rows = {rows}
def learn_until_ready(model):
    count = 0
    while not model.ready:
        model.learn(rows[count % len(rows)])
        count += 1
    return count
def each(call):
    for row in rows:
        call(row)
    return len(rows)
def rate(work, argument):
    started = time.ticks_us()
    return 1e6 * work(argument) / time.ticks_diff(time.ticks_us(), started)
model = {model}
learning = rate(learn_until_ready, model)
model.save("model.smg")
print(learning, rate(each, smidgen.load("model.smg", drift=True).learn), rate(each, model.score))
"""


def measure(bench: Workbench) -> Iterator[Table]:
    values = (noisy_classes(_ROWS)[0] / 8 + 0.5).clip(0, 1)  # river needs them from 0 to 1
    stream = [dict(enumerate(row)) for row in values.tolist()]
    rows = bench.put_rows("rows", values)
    tracemalloc.start()
    peer = _half_space_trees(stream)
    peer_memory = f"{tracemalloc.get_traced_memory()[0] / 1024:,.0f}K of objects"
    tracemalloc.stop()
    models = {method: constructor(method, learner) for method, learner in _DETECTORS}
    runs: dict[str, list[list[float]]] = {name: [] for name in ("river", *models)}
    for _ in range(_REPEATS):
        learn = seconds(lambda: list(map(peer.learn_one, stream)))
        score = seconds(lambda: list(map(peer.score_one, stream)))
        runs["river"].append([_ROWS / learn, _ROWS / learn, _ROWS / score])
        for method, model in models.items():
            said = bench.run(READ_ROWS + _RATES.format(rows=rows, model=model))
            runs[method].append(list(map(float, said.split())))
    rates = {name: list(map(max, zip(*timed, strict=True))) for name, timed in runs.items()}
    table = [["river's HalfSpaceTrees", *map(rounded, rates["river"]), peer_memory]]
    for method, model in models.items():
        pairs = zip(rates[method], rates["river"], strict=True)
        cells = [f"{rounded(rate)} ({rounded(rate / slower)}x)" for rate, slower in pairs]
        heap = bench.smallest_heap(live_program(model, _ROWS))
        table.append([method, *cells, heap])
    head = ["", "learning until ready", "learning with drift", "scoring", "smallest heap"]
    yield Table("Rows a second, and speed against river", head, table)


def _half_space_trees(stream: list[dict[int, float]]) -> Any:
    detector = _RIVER.HalfSpaceTrees(seed=0)
    for row in stream[: 2 * detector.window_size]:
        detector.learn_one(row)
    return detector
