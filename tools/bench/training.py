"""Ten trees of depth 6 on MicroPython, against scikit-learn's forest in CPython."""

from collections.abc import Iterator

from sklearn.ensemble import RandomForestClassifier

from .data import FEATURES, noisy_classes
from .results import Table, against
from .workbench import READ_ROWS, Workbench, seconds

_ROWS = 1000
_MANY_ROWS = 10_000
_REPEATS = 12
_SETTINGS = ("leaves=64", "leaves=64, ram=17000", "ram=12000")
_FOREST = f"smidgen.Costing({FEATURES}, rounds=10, depth=6, tries={FEATURES}, {{}})"

_WRITE_LOG = """\
import smidgen
with smidgen.Log({path!r}, {features}) as log:
    for row, label in zip({rows}, {labels}):
        log.append(row, label[0])
"""


def measure(bench: Workbench) -> Iterator[Table]:
    i386 = bench.on_32_bits()
    heaps = [(bench, _ROWS), (bench, _MANY_ROWS), (i386, _MANY_ROWS)]
    for place, count in heaps:
        values, labels = noisy_classes(count)
        rows = place.put_rows(f"rows{count}", values)
        answers = place.put_rows(f"labels{count}", labels[:, None].astype("h"))
        log = _WRITE_LOG.format(path=f"{count}.log", features=FEATURES, rows=rows, labels=answers)
        place.run(READ_ROWS + log)
    peer, ours = _millis(bench)
    table = [["scikit-learn, in CPython", against(peer, peer), *"----"]]
    for settings in _SETTINGS:
        program = f"import smidgen\nmodel = {_FOREST.format(settings)}\n"
        plan = bench.run(program + "print(model.job.sample, '/', model.job.leaves)").strip()
        row = [f"`{settings}`", against(ours[settings], peer), plan]
        for place, count in heaps:
            row.append(place.smallest_heap(f"{program}model.fit(smidgen.Log('{count}.log'))"))
        table.append(row)
    head = ["", "ms", "rows / leaves a tree", "heap", f"heap, {_MANY_ROWS:,} rows", "on 32 bits"]
    yield Table(f"Training 10 trees of depth 6 on {_ROWS:,} x {FEATURES}", head, table)


def _millis(bench: Workbench) -> tuple[float, dict[str, float]]:
    """Both sides start from rows in memory, and take turns."""
    values, labels = noisy_classes(_ROWS)
    rows = bench.put_rows("rows", values)
    setup = f"import smidgen\nsource = list(zip({rows}, {labels.tolist()}))\n"
    setup += f"models = [{', '.join(map(_FOREST.format, _SETTINGS))}]"
    contenders = {settings: f"models[{at}].fit(source)" for at, settings in enumerate(_SETTINGS)}
    forest = RandomForestClassifier(10, max_depth=6, random_state=0)
    forest.set_params(max_features=None)
    peer, ours = [], []
    for _ in range(_REPEATS):
        peer.append(seconds(lambda: forest.fit(values, labels)))
        ours.append(bench.race(setup, contenders, 1))
    return 1e3 * min(peer), {name: 1e3 * min(run[name] for run in ours) for name in _SETTINGS}
