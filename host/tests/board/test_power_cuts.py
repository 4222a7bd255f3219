"""Wherever the power fails in a save, the old or the new model loads."""

import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from smidgen_host.board.examples import example
from smidgen_host.model_file import SavedModel
from smidgen_host.reference.training import fit

PROGRAM = Path(__file__).with_name("programs") / "power_cuts.py"


@pytest.fixture
def cut_power(i386, tmp_path):
    for name, rounds in (("old", 6), ("new", 9), ("newer", 2)):
        SavedModel(fit(*example("costing", "tree", rounds=rounds))).save(tmp_path / f"{name}.smg")

    def run(*arguments):
        command = replace(i386, heap=8 << 20).command(PROGRAM, *arguments)
        done = subprocess.run(command, cwd=tmp_path, env=i386.environment(), capture_output=True)
        assert done.returncode == 0, done
        print(*arguments, done.stdout)
        return tuple(map(int, done.stdout.split()))

    return run


@pytest.mark.parametrize("block", ["512", "4096"])
@pytest.mark.parametrize("file_system", ["lfs", "fat"])
def test_a_model_survives_every_cut(cut_power, file_system, block):
    tried, lost = cut_power(file_system, block, "safely")
    assert tried > 100 and lost == 0


@pytest.mark.parametrize("file_system", ["lfs", "fat"])
def test_the_cuts_do_ruin_a_plain_write(cut_power, file_system):
    assert cut_power(file_system, "512", "plainly")[1] > 0
