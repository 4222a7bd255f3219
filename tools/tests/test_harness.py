"""A firmware test that fails, crashes or cannot run must never look like one that passed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tools.harness.availability import skip_if_unavailable
from tools.targets import TargetUnavailable, build, emulated_board

ROOT = Path(__file__).parents[2]

SUITE = """
import os, micropython, target, beside

def test_fails():
    open("litter", "w").close()
    assert beside.VALUE == 2

def test_fails_with_the_heap_locked():
    micropython.heap_lock()
    bytearray(100)

def test_starts_in_an_empty_folder():
    assert os.listdir() == []

def test_skips():
    target.skip("not here")

@micropython.viper
def test_crashes():
    ptr32(0)[0] = 1

def test_runs_after_a_crash():
    assert beside.VALUE == 1
"""


@pytest.mark.parametrize("target", ["i386", pytest.param("rv32", marks=pytest.mark.emulated)])
def test_each_outcome_is_reported(target, tmp_path):
    with skip_if_unavailable():
        if target == "i386":
            build(target)
        else:
            with emulated_board(target):
                pass
    shutil.copy(ROOT / "firmware_tests" / "conftest.py", tmp_path)
    (tmp_path / "beside.py").write_text("VALUE = 1")
    (tmp_path / "test_outcomes.py").write_text(SUITE)
    output = subprocess.run(
        [sys.executable, "-m", "pytest", "-rA", "-k", f"{target} and not bytecode"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    ).stdout
    assert "3 failed, 2 passed, 1 skipped" in output
    assert "line 6, in test_fails\n    assert beside.VALUE == 2" in output
    assert "MemoryError" in output
    assert "FAILED test_outcomes.py::test_crashes" in output


@pytest.mark.parametrize(
    ("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)]
)
def test_a_missing_target_skips_except_in_ci(ci, outcome, monkeypatch):
    monkeypatch.setenv("CI", ci)
    either = (pytest.skip.Exception, pytest.fail.Exception)
    with pytest.raises(either, match="no compiler") as raised, skip_if_unavailable():
        raise TargetUnavailable("no compiler")
    assert raised.type is outcome
