"""`python -m tools.large_table [ROWS]`: train from a large CSV, and check memory and the model.

Ten million rows, the default, need about 4 GB in the temporary folder. Unix only.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import smidgen_host
from smidgen_host.model_file import encode, load

COLUMNS = 20
BATCH = 10_000
MOST_MEGABYTES = 500
MISS_COST = 20


def batches(rows: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    random = np.random.default_rng(0)
    for start in range(0, rows, BATCH):
        values = random.normal(size=(min(BATCH, rows - start), COLUMNS)).round(3)
        risk = values[:, 0] + values[:, 1] * values[:, 2] + random.normal(size=len(values))
        yield values, (risk > 3).astype(np.int8)


def write_table(path: Path, rows: int) -> None:
    with path.open("w") as file:
        print(*(f"sensor{at}" for at in range(COLUMNS)), "fault", sep=",", file=file)
        for values, labels in batches(rows):
            np.savetxt(file, np.column_stack([values, labels]), "%.3f," * COLUMNS + "%d")


def train_from_file(table: Path, model: Path) -> tuple[float, float]:
    """The command's seconds, and its peak memory in megabytes."""
    command = [sys.executable, "-m", "smidgen_host", "train", str(table), "-o", str(model)]
    command += ["--label", "fault", "--class-cost", f"1={MISS_COST}"]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit("smidgen train failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - started, usage.ru_maxrss * unit / 1e6


def train_in_memory(rows: int) -> bytes:
    features, labels = np.empty((rows, COLUMNS), np.float32), np.empty(rows, np.int8)
    for start, batch in zip(range(0, rows, BATCH), batches(rows), strict=True):
        features[start : start + BATCH], labels[start : start + BATCH] = batch
    estimator = smidgen_host.CostingClassifier(class_weight={1: MISS_COST})
    return encode(estimator.fit(features, labels).model_)


def main() -> int:
    most = int(sys.argv[1]) if sys.argv[1:] else 10_000_000
    # The files come first: a child's peak memory starts from its parent's.
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        table, model = Path(folder, "table.csv"), Path(folder, "model.smg")
        for rows in (most // 10, most):
            write_table(table, rows)
            runs.append((rows, *train_from_file(table, model), encode(load(model))))
    passed = True
    for rows, seconds, megabytes, model_bytes in runs:
        same = model_bytes == train_in_memory(rows)
        verdict = "the same model as" if same else "A DIFFERENT MODEL from"
        print(f"{rows:,} rows: {seconds:.1f} s, {megabytes:.0f} MB, {verdict} in memory")
        passed &= same and megabytes < MOST_MEGABYTES
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
