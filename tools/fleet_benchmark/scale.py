"""Time and peak memory of `smidgen label`, from start to finish, on Gaussian rows."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from tools.fleet_benchmark.report import Settings, print_table

_SIZES = ((7_500, 3), (75_000, 3), (75_000, 1), (75_000, 300))


def report(settings: Settings) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "fleet.csv")
        rows = [(f"{rows:,}", tasks, *_label(path, rows, tasks)) for rows, tasks in _SIZES]
    print_table(("rows", "tasks", "time", "processor time", "peak memory"), rows)


def _label(path: Path, rows: int, tasks: int) -> tuple[str, str, str]:
    random = np.random.default_rng(0)
    rare = np.arange(rows) % 20 == 0
    values = random.normal(size=(rows, 40)) + rare[:, None]
    table = pd.DataFrame(values, columns=[f"{view}{at}" for view in "ab" for at in range(20)])
    table["machine"] = random.integers(tasks, size=rows)
    table["fault"] = np.where(np.arange(rows) < 120, np.where(rare, "yes", "no"), "")
    table.to_csv(path, index=False, float_format="%.4f")
    options = ["--label", "fault", "--task", "machine", "--view", "a*", "--view", "b*"]
    command = [sys.executable, "-m", "smidgen_host", "label", str(path), *options]
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{' '.join(command)} failed")
    seconds, busy = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} s", f"{busy:.1f} s", f"{usage.ru_maxrss / 1024:.0f} MB"
