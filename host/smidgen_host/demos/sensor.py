"""Run the vibration monitor example on MicroPython, against a simulated pump."""

import shutil
import subprocess
import tempfile
from argparse import Namespace
from pathlib import Path

from smidgen_host.board.interpreter import Interpreter
from smidgen_host.errors import UserError

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the examples inside the package; a checkout keeps them at its top.
EXAMPLES = next(p for p in (_PACKAGE / "examples", _PACKAGE.parents[1] / "examples") if p.is_dir())


def run(args: Namespace) -> int:
    if args.on != "unix":
        raise UserError("This demo simulates its sensor, so it runs only --on unix.")
    print((EXAMPLES / "vibration.py").read_text(encoding="utf-8"))
    print("The simulated pump runs for 130,000 samples. Its bearing rattles from sample 120,000.")
    with tempfile.TemporaryDirectory() as folder:
        for start in ("First start: it learns, saves, then watches.", "After a restart: it loads."):
            print(f"\n{start}")
            print(run_example("vibration", Interpreter(heap=args.heap), Path(folder)), end="")
        print(f"\nThe model in flash takes {Path(folder, 'normal.smg').stat().st_size:,} bytes.")
    return 0


def run_example(name: str, interpreter: Interpreter, folder: Path) -> str:
    """What an example prints, with `folder` as its flash."""
    for program in ("sensor.py", f"{name}.py"):
        shutil.copy(EXAMPLES / program, folder)
    command, environment = interpreter.command(f"{name}.py"), interpreter.environment()
    done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise UserError(f"The example stopped: {(done.stdout + done.stderr).splitlines()[-1]}")
    return done.stdout
