"""Instructions in one call of `learn` and of `predict` on the Cortex-M3, with default settings."""

from collections.abc import Iterator

from smidgen_host.board.examples import covering_pairs
from smidgen_host.problem import DETECTORS

from .data import FEATURES, constructor, noisy_classes
from .m3 import counting_board
from .results import Table
from .workbench import READ_ROWS, Workbench

_ROWS = 3001  # a prime, so that no two passes over them make the same windows
_CHANNELS, _WINDOW, _STEP = 3, 128, 64
_WINDOWED = (("costing", "tree"), ("anomaly", "nearest"))
_PREDICTIONS = 200


_STREAM = """\
def stream():
    while True:
        for at, row in enumerate(rows_in("rows", "f", {width})):
            yield (row,) if {detects} else (row, {label})
calls = stream()
"""
_FILL = """\
import smidgen
rows_in = read_rows
model = {model}
while model.learning:
    model.learn(*next(calls))
model.save("full.smg")
"""
# A new model's warm-up and first member, then a round in which a full one replaces a member.
_COUNT = """\
import gc, smidgen
counters = learning, predicting = Counter(), Counter()
model = {model}
learn = model.learn
job = model.job
while not job.trained:
    learning.call(learn, *next(calls))
model = learn = None
gc.collect()
model = smidgen.load("full.smg", drift=True)
learn, predict = model.learn, model.predict
for _ in range((job.rows_per_round + 2) * {step}):
    learning.call(learn, *next(calls))
for _ in range({predictions} * {step}):
    predicting.call(predict, next(calls)[0])
"""


def measure(bench: Workbench) -> Iterator[Table]:
    values = noisy_classes(_ROWS)[0]
    windows = {"window": _WINDOW, "step": _STEP}
    cases = [
        (FEATURES, {}, "int(row[0] + row[1] * row[2] + row[9] > 0.5)", covering_pairs()),
        (_CHANNELS, windows, f"at // {4 * _WINDOW} & 1", _WINDOWED),
    ]
    table = []
    with counting_board() as board:
        for width, options, label, pairs in cases:
            bench.put_rows("rows", values[:, :width])
            board.put("rows", (bench.folder / "rows").read_bytes())
            for method, learner in pairs:
                model = constructor(method, learner, width, **options)
                stream = _STREAM.format(width=width, detects=method in DETECTORS, label=label)
                bench.run(READ_ROWS + stream + _FILL.format(model=model))  # quicker than the board
                board.put("full.smg", (bench.folder / "full.smg").read_bytes())
                step = options.get("step", 1)
                program = _COUNT.format(model=model, step=step, predictions=_PREDICTIONS)
                counts = [f"{count:,}" for call in board.count(stream + program) for count in call]
                table.append([f"{method}, {learner}{', windows' * bool(options)}", *counts])
    head = [
        "",
        *(f"`{call}` {kind}" for call in ("learn", "predict") for kind in ("mean", "worst")),
    ]
    yield Table("Instructions in one call", head, table)
