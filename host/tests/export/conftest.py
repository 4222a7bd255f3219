import subprocess

import numpy as np
import pytest

# Prints the answer for each row of a file, with the heap locked where the code is native.
PROGRAM = """\
import micropython, sys
from array import array
from exported import predict
row = array(sys.argv[1], range(int(sys.argv[2])))
answer = None
with open("rows", "rb") as file:
    while file.readinto(row):
        if sys.argv[3] == "True":
            micropython.heap_lock()
        answer = predict(row)
        if sys.argv[3] == "True":
            micropython.heap_unlock()
        print(answer)
"""


@pytest.fixture
def run_alone(tmp_path):
    """Runs a program beside one module, where Smidgen cannot be imported."""

    def run(interpreter, module, program, *arguments, compiled=False):
        for old in tmp_path.glob("exported.*"):
            old.unlink()
        if compiled:
            (tmp_path / "exported.mpy").write_bytes(module.compiled(interpreter.arch))
        else:
            (tmp_path / "exported.py").write_text(module.source)
        (tmp_path / "main.py").write_text(program)
        command = interpreter.command("-X", "heapsize=16M", "main.py", *arguments)
        done = subprocess.run(
            command, cwd=tmp_path, env={"MICROPYPATH": ""}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-300:] + done.stderr
        return done.stdout.splitlines()

    return run


@pytest.fixture
def answers(run_alone, tmp_path):
    """What an exported module says of each row of a float32 or int16 matrix."""

    def run(interpreter, module, rows, compiled=False):
        np.ascontiguousarray(rows).tofile(tmp_path / "rows")
        arguments = rows.dtype.char, str(rows.shape[1]), str(interpreter.native)
        lines = run_alone(interpreter, module, PROGRAM, *arguments, compiled=compiled)
        return [None if line == "None" else int(line) for line in lines]

    return run
