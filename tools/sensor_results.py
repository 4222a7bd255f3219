"""The figures in docs/sensors.md: python -m tools.sensor_results DATA_FOLDER"""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from smidgen_host.board.interpreter import Interpreter
from smidgen_host.tables import Column, read_table
from tools.detector_results import detector
from tools.targets import build

_SKAB_TRAINING_ROWS = 400
_ENDURANCE = """
import micropython, smidgen
from array import array
from smidgen.fixed import draw

def run(model, smoother, sample):
    alerts = 0
    for number in range(10_000_000):
        for axis in range(3):
            sample[axis] = draw(axis + 1 << 24, number) >> 20
        model.learn(sample)
        alerts += smoother.update(model.predict(sample))
    return alerts

model = smidgen.Anomaly(3, window=64, input="int16", drift=True)
smoother, sample, alerts = smidgen.Smoother(), array("h", range(3)), 0
micropython.heap_lock()
alerts = run(model, smoother, sample)
micropython.heap_unlock()
print("ten million samples under heap_lock:", model.job.trained, "members;", alerts, "in alert")
"""


def activities(folder: Path) -> None:
    """Odd experiments are each person's first recording. Transitions count as unlabelled."""
    with gzip.open(folder / "hapt/raw_subjects_1_3.csv.gz", "rt") as file:
        head, *lines = file.read().splitlines()
    lines = [line.rpartition(",")[0] + "," if "_TO_" in line else line for line in lines]
    with tempfile.TemporaryDirectory() as scratch:
        first, later = Path(scratch, "first.csv"), Path(scratch, "later.csv")
        for path, odd in ((first, 1), (later, 0)):
            own = [line for line in lines if int(line.split(",")[1]) % 2 == odd]
            path.write_text("\n".join([head, *own]))
        words = [
            "--label",
            "activity",
            "--ignore",
            "subject",
            "--group",
            "experiment",
            "--window",
            "128",
            "--json",
        ]
        command = [sys.executable, "-m", "smidgen_host", "compare", first, "--test", later, *words]
        runs = [
            json.loads(
                subprocess.check_output([*command, "--seed", str(seed)], stderr=subprocess.DEVNULL)
            )
            for seed in range(5)
        ]
    print("hapt accuracy by seed:", [round(run["device"]["accuracy"], 3) for run in runs])


def pump(folder: Path) -> None:
    table = read_table(folder / "skab/all.csv.gz")
    runs, truth = table.labels("run")[0], table.numbers("anomaly") > 0
    sensors = table.names[2:10]
    steady = [name for name in sensors if name not in ("Temperature", "Thermocouple")]
    tested = [np.flatnonzero(runs == run)[_SKAB_TRAINING_ROWS:] for run in np.unique(runs)]
    faults = truth[np.concatenate(tested)]
    print("| setting | F1 | false alarms | missed alarms |\n|---|---|---|---|")
    for name, columns, rate in (("defaults", sensors, 0.01), ("no temperatures, 5%", steady, 0.05)):
        values, found = table.matrix([Column(column) for column in columns])[:], []
        for seed in range(5):
            alerts = []
            for rows in tested:
                normal = values[rows[0] - _SKAB_TRAINING_ROWS : rows[0]]
                alarms = detector("anomaly", normal, seed, false_alarms=rate).predict(values[rows])
                alerts.append(np.convolve(alarms, np.ones(5))[: len(rows)] >= 3)  # as Smoother()
            found.append(_rates(np.concatenate(alerts), faults))
        print("| {} | {:.3f} | {:.1%} | {:.1%} |".format(name, *np.mean(found, axis=0)))
    print("| always alarming | {:.3f} | {:.0%} | {:.0%} |".format(*_rates(faults | True, faults)))


def _rates(alerts: np.ndarray, faults: np.ndarray) -> tuple[float, float, float]:
    f1 = 2 * (alerts & faults).sum() / (alerts.sum() + faults.sum())
    return f1, alerts[~faults].mean(), 1 - alerts[faults].mean()


def endurance() -> None:
    i386 = Interpreter(build("i386"), heap=110_000)
    subprocess.run(i386.command("-c", _ENDURANCE), env=i386.environment(), check=True)


if __name__ == "__main__":
    activities(Path(sys.argv[1]))
    pump(Path(sys.argv[1]))
    endurance()
