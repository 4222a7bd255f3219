"""scikit-learn forests on MicroPython: exported, in the library, and through two peers."""

import shutil
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.ensemble import RandomForestClassifier

from smidgen_host import from_sklearn
from smidgen_host.export import FORMS, Module, export
from smidgen_host.model_file import SavedModel

from .data import CHIPS
from .m3 import CountingBoard, counting_board
from .results import Table, against, by_column, rounded
from .workbench import READ_ROWS, Workbench

_ROWS = 4000
_SLOW_STRIDE = 20  # everywhereml gets one row in this many
_COUNTED_ROWS = 100
_REPEATS = 25
_MOST_ON_BOARD = 52_000  # bytes of .mpy: about an ESP32's largest free block
_EMLEARN = "emlearn_trees, probabilities only"
_EVERYWHEREML = "everywhereml"
_LIBRARY = "`smidgen.load`, float32"

_LOAD_EMLEARN = """\
import emlearn_trees
from array import array
emlearn = emlearn_trees.new({trees}, {nodes}, {classes})
with open("forest.csv") as file:
    emlearn_trees.load_model(emlearn, file)
shares = array("f", range({classes}))
"""
_PICK_LABEL = """\
predict, out = emlearn.predict, shares
for row in h:
    predict(row, out)
    best = 0
    for label in range(1, len(out)):
        if out[label] > out[best]:
            best = label
"""


def measure(bench: Workbench) -> Iterator[Table]:
    times, heaps, sizes, counts = {}, {}, {}, {}
    with counting_board() as board:
        for trees, forest, rows in _forests():
            name = f"{len(forest.classes_)} classes, {trees} trees"
            model = from_sklearn(forest)
            forms = {form: export(model, "int16", form) for form in FORMS}
            load_emlearn = _convert(bench, forest) if bench.emlearn else None
            times[name] = _times(bench, forest, model, forms, rows, load_emlearn)
            heaps[name] = _heaps(bench, model, forms, load_emlearn)
            sizes[name] = {"form by default": export(model, "int16").form} | _sizes(forms)
            counts[name] = _counts(board, forms, rows[:_COUNTED_ROWS])
    yield by_column("Nanoseconds a prediction, and speed against emlearn", times)
    yield by_column("Smallest heap to load and predict", heaps)
    yield by_column("Bytes, int16", sizes)
    yield by_column("Mean instructions a prediction on the Cortex-M3, int16", counts)


def _forests() -> Iterator[tuple[int, Any, np.ndarray]]:
    """emlearn takes int16, so values are scaled to whole numbers. Rows are real ones, jittered."""
    random = np.random.default_rng(0)
    for load in (load_breast_cancer, load_digits):
        values, labels = map(np.asarray, load(return_X_y=True))
        values = np.rint(10_000 * values / values.max(axis=0).clip(1e-9))
        jitter = 0.1 * values.std(axis=0) * random.normal(size=(_ROWS, values.shape[1]))
        rows = np.rint(random.choice(values, _ROWS) + jitter).astype(np.int16)
        for trees in (10, 40):
            forest = RandomForestClassifier(trees, max_depth=6, random_state=0)
            yield trees, forest.fit(values, labels), rows


def _convert(bench: Workbench, forest: Any) -> str:
    """Save the forest for emlearn, and return the code that loads it with no room to spare."""
    shutil.copy(f"{bench.emlearn}/emlearn_trees.mpy", bench.folder)
    path = bench.folder / "forest.csv"
    converted = import_module("emlearn").convert(forest, method="loadable")
    converted.save(file=str(path), name="forest", format="csv")
    nodes = path.read_text().count("\nn,")
    return _LOAD_EMLEARN.format(trees=len(forest), nodes=nodes, classes=len(forest.classes_))


def _everywhereml(forest: Any) -> str:
    peer = import_module("everywhereml.sklearn.ensemble").RandomForestClassifier()
    peer.fit(np.eye(len(forest.classes_), forest.n_features_in_), forest.classes_)  # for the shape
    vars(peer).update(vars(forest))
    return peer.to_micropython(class_name="Forest")


def _times(
    bench: Workbench,
    forest: Any,
    model: SavedModel,
    forms: dict[str, Module],
    rows: np.ndarray,
    load_emlearn: str | None,
) -> dict[str, str]:
    setup = ["import smidgen, peer", load_emlearn or ""]
    setup += [f"{kind} = {bench.put_rows(kind, rows.astype(kind))}" for kind in "hf"]
    model.save(bench.folder / "model.smg")
    bench.put_module("peer", _everywhereml(forest))
    modules = {
        "exported, int16": (export(model, "int16"), "h"),
        "exported, float32": (export(model, "float32"), "f"),
        "exported, int16, `--form code`": (forms["code"], "h"),
        "exported, int16, `--form table`": (forms["table"], "h"),
    }
    predictors = {}
    for at, (name, (module, kind)) in enumerate(modules.items()):
        bench.put_module(f"exported{at}", module.source)
        predictors[name] = f"__import__('exported{at}')", kind
    predictors[_LIBRARY] = "smidgen.load('model.smg')", "f"
    predictors["`smidgen.load`, int16"] = "smidgen.load('model.smg', input='h')", "h"
    _check_answers(bench, setup, predictors, model.predict(rows).tolist())
    predictors[_EVERYWHEREML] = "peer.Forest()", f"f[::{_SLOW_STRIDE}]"
    contenders = {}
    for at, (name, (maker, kind)) in enumerate(predictors.items()):
        setup.append(f"model{at} = {maker}")
        contenders[name] = f"predict = model{at}.predict\nfor row in {kind}: predict(row)"
    if load_emlearn:
        contenders[_EMLEARN] = (
            "predict, out = emlearn.predict, shares\nfor row in h: predict(row, out)"
        )
        contenders["emlearn_trees, then the label in Python"] = _PICK_LABEL
    best = bench.race("\n".join(setup), contenders, _REPEATS)
    nanos = {name: 1e9 * seconds / len(rows) for name, seconds in best.items()}
    nanos[_EVERYWHEREML] *= _SLOW_STRIDE
    cells = {name: against(value, nanos.get(_EMLEARN)) for name, value in nanos.items()}
    lead = nanos[_EVERYWHEREML] / nanos[_LIBRARY]
    return cells | {f"{_LIBRARY}, against everywhereml": f"{rounded(lead)}x"}


def _check_answers(
    bench: Workbench, setup: list[str], predictors: dict[str, tuple[str, str]], expected: list[int]
) -> None:
    asks = [f"print(list(map({maker}.predict, {kind})))" for maker, kind in predictors.values()]
    said = bench.run("\n".join([READ_ROWS, *setup, *asks])).splitlines()
    if said != [str(expected)] * len(predictors):
        raise RuntimeError("A contender's answers differ from the model's.")


def _heaps(
    bench: Workbench, model: SavedModel, forms: dict[str, Module], load_emlearn: str | None
) -> dict[str, str]:
    row = f"from array import array\nrow = array('h', range({model.job.features}))\n"
    heaps = {}
    for form, module in forms.items():
        bench.put_module(f"{form}_form", module.source)
        program = f"{row}import {form}_form\n{form}_form.predict(row)"
        heaps[f"exported .mpy, {form} form"] = bench.smallest_heap(program)
    program = f"{row}import smidgen\nsmidgen.load('model.smg', input='h').predict(row)"
    heaps["`smidgen.load`"] = bench.smallest_heap(program)
    if load_emlearn:
        program = f"{row}{load_emlearn}emlearn.predict(row, shares)"
        heaps["emlearn_trees"] = bench.smallest_heap(program)
    i386 = bench.on_32_bits()
    for form, module in forms.items():
        (i386.folder / "exported.py").write_text(module.source)
        program = f"{row}import exported\nexported.predict(row)"
        heaps[f"exported .py, {form} form, 32-bit"] = i386.smallest_heap(program)
    return heaps


def _sizes(forms: dict[str, Module]) -> dict[str, str]:
    sizes = {}
    for form, module in forms.items():
        for arch in CHIPS:
            sizes[f"{form} form, machine code, {arch}"] = f"{module.machine_code(arch):,}"
        sizes[f"{form} form, whole .mpy, xtensawin"] = f"{len(module.compiled('xtensawin')):,}"
    return sizes


def _counts(board: CountingBoard, forms: dict[str, Module], rows: np.ndarray) -> dict[str, str]:
    board.put("rows", rows.tobytes())
    program = (
        "from exported import predict\ncounters = [Counter()]\n"
        f"for row in rows_in('rows', 'h', {rows.shape[1]}): counters[0].call(predict, row)"
    )
    counts = {}
    for form, module in forms.items():
        if len(compiled := module.compiled(board.arch)) <= _MOST_ON_BOARD:
            board.put("exported.mpy", compiled)
            counts[f"{form} form"] = f"{board.count(program)[0][0]:,}"
    return counts
