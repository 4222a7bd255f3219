"""Every method and learner exports, and needs nothing else on the board."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import IsolationForest

from smidgen_host import from_sklearn
from smidgen_host.board.compiler import native_arch
from smidgen_host.board.examples import covering_pairs, example
from smidgen_host.board.repl import Repl
from smidgen_host.export import FORMS, export
from smidgen_host.model_file import SavedModel
from smidgen_host.problem import make_job
from smidgen_host.reference.rows import Rows
from smidgen_host.reference.training import fit
from smidgen_host.windows import Windows
from tools.harness.availability import unix_interpreter


def trained(method, learner, **options):
    job, rows = example(method, learner, rounds=6, **options)
    rows = replace(rows, costs=np.ones_like(rows.costs))  # or the cheap class is never the answer
    probes = np.concatenate([rows.features, rows.features[:40] * 3, rows.features[:40, ::-1]])
    return SavedModel(fit(job, rows)), probes.astype(job.input)


@pytest.mark.parametrize(("method", "learner"), covering_pairs())
@pytest.mark.parametrize("input", "fh")
def test_each_method_and_learner(x64, i386, answers, method, learner, input):
    model, rows = trained(method, learner, input=input)
    expected = model.predict(rows).tolist()
    assert len(set(expected)) > 1
    module = export(model)
    assert answers(x64, module, rows) == expected
    assert answers(i386, module, rows) == expected
    plain = export(model, native=False)
    assert answers(unix_interpreter("i386-bytecode"), plain, rows, compiled=True) == expected


def test_tables_under_the_sign_vote(i386, answers):
    model, rows = trained("costing", "bayes", vote="sign")
    assert answers(i386, export(model), rows, compiled=True) == model.predict(rows).tolist()


def test_an_imported_isolation_forest(i386, answers):
    rows = np.random.default_rng(0).standard_t(3, (500, 4)).astype(np.float32)
    model = from_sklearn(IsolationForest(n_estimators=10, random_state=0).fit(rows))
    assert answers(i386, export(model), rows) == model.predict(rows).tolist()


@pytest.mark.parametrize(("method", "input"), [("costing", "h"), ("anomaly", "f")])
def test_a_windowed_model_takes_samples(i386, answers, method, input):
    random = np.random.default_rng(0)
    shaking = np.arange(4000) // 200 % 2
    samples = (random.normal(size=(4000, 2)) * (100 + 900 * shaking[:, None])).astype(input)
    windows = Windows.cut(samples.astype(np.float32), 16, 8)
    labels = shaking[windows.starts]
    job = make_job(method, 2, 2, 32768, window=16, step=8, input=input, rounds=4)
    taught = labels == 0 if job.false_alarms else labels >= 0
    rows = Rows(windows.features()[taught], labels[taught], np.ones((taught.sum(), 1), np.float32))
    model = SavedModel(fit(job, rows))
    expected = [None] * len(samples)
    expected[15::8] = model.predict(windows.features()).tolist()
    assert set(expected) == {None, 0, 1}
    assert answers(i386, export(model), samples) == expected


def test_only_what_is_reached_is_kept():
    tables, trees = (
        export(trained("costing", name)[0], form="library") for name in ("bayes", "tree")
    )
    assert "class Table" in tables.source and "class Forest" not in tables.source
    assert "class Forest" in trees.source and "class Table" not in trees.source
    assert "class Alarm" not in trees.source and "def save" not in trees.source


@pytest.mark.parametrize("form", FORMS)
def test_on_a_board_as_source_and_compiled(emulated_port, form):
    model, rows = trained("costing", "tree")
    module, rows = export(model, form=form), rows[:60]
    with closing(Repl(emulated_port)) as repl:
        repl.restart()
        arch = native_arch(repl.ask("__import__('sys').implementation._mpy"))
        with repl.transport() as transport:
            transport.fs_writefile("as_source.py", module.source.encode())
            transport.fs_writefile("compiled.mpy", module.compiled(arch))
            transport.fs_writefile("rows", rows.tobytes())
        repl.run("import array, as_source, compiled; data = open('rows', 'rb').read()")
        repl.run("rows = [array.array('f', data[at : at + 16]) for at in range(0, len(data), 16)]")
        for name in ("as_source", "compiled"):
            assert repl.ask(f"list(map({name}.predict, rows))") == model.predict(rows).tolist()
