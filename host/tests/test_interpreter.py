import subprocess
import sys
from dataclasses import replace

import pytest

from smidgen_host.board import cache
from smidgen_host.board.interpreter import find_micropython
from smidgen_host.errors import UserError


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    """No MicroPython in the cache or on the PATH, which is `tmp_path`, and no py-rattler."""
    monkeypatch.delenv("SMIDGEN_MICROPYTHON", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(cache.platformdirs, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setitem(sys.modules, "rattler", None)


def test_the_library_imports_within_the_given_heap(interpreter, tmp_path):
    small = replace(interpreter, heap=64 * 1024)
    script = "import gc, smidgen; print(gc.mem_free() + gc.mem_alloc())"
    output = subprocess.check_output(
        small.command("-c", script), env=small.environment(), cwd=tmp_path
    )
    assert 60_000 < int(output) <= 64 * 1024


def test_the_variable_comes_before_the_path(x64, bare_machine, tmp_path, monkeypatch):
    (tmp_path / "micropython").symlink_to(x64.executable)
    assert find_micropython() == tmp_path / "micropython"
    monkeypatch.setenv("SMIDGEN_MICROPYTHON", str(x64.executable))
    assert find_micropython() == x64.executable


@pytest.mark.parametrize(
    ("value", "complaint"), [("nowhere", "Cannot run"), (sys.executable, "is not MicroPython")]
)
def test_a_wrong_variable_is_named(value, complaint, monkeypatch):
    monkeypatch.setenv("SMIDGEN_MICROPYTHON", value)
    with pytest.raises(UserError, match=f"SMIDGEN_MICROPYTHON: .*{complaint}"):
        find_micropython()


def test_an_old_port_on_the_path_is_passed_over(bare_machine, tmp_path):
    old = tmp_path / "micropython"
    old.write_text("#!/bin/sh\necho micropython 2054 1 19\n")
    old.chmod(0o755)
    with pytest.raises(UserError, match=r"\[unix\] extra"):
        find_micropython()
