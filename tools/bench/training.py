"""Ten trees of depth 6 on MicroPython, against scikit-learn's forest in CPython."""

from collections.abc import Iterator

from sklearn.ensemble import RandomForestClassifier

from smidgen_host.board.compiler import library_sources
from smidgen_host.board.linker import link
from smidgen_host.board.renaming import rename_hidden
from smidgen_host.export import Module

from .data import CHIPS, FEATURES, noisy_classes
from .results import Table, against
from .workbench import READ_ROWS, Workbench, seconds

_ROWS = 1000
_MANY_ROWS = 10_000
_REPEATS = 12
_SETTINGS = ("ram=32768", "tries=10, leaves=64", "ram=20000", "ram=12000")
_FOREST = f"smidgen.Costing({FEATURES}, rounds=10, depth=6, {{}})"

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
    yield _machine_code(bench)


def _machine_code(bench: Workbench) -> Table:
    """Of the viper functions in the modules that each program leaves loaded."""
    linked = rename_hidden(link(library_sources()))
    programs = {"training": _FOREST.format(""), "`smidgen.load`": "smidgen.load('model.smg')"}
    programs["`anomaly` on windows"] = "smidgen.Anomaly(3, window=64)"
    trainer = _FOREST.format("")
    bench.run(f"import smidgen\n{trainer}.fit(smidgen.Log('{_ROWS}.log')).save('model.smg')")
    table = []
    for name, program in programs.items():
        loaded = bench.run(f"import smidgen, sys\n{program}\nprint(*sys.modules)").split()
        source = "\n".join(linked.get(f"{module.replace('.', '/')}.py", "") for module in loaded)
        table.append([name, *(f"{Module('', source).machine_code(arch):,}" for arch in CHIPS)])
    return Table("Bytes of machine code", ["", *CHIPS], table)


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
