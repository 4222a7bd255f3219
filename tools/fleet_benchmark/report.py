"""Running a measurement over data sets and seeds, and printing the means."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tools.fleet_benchmark.datasets import Trial, make_trial


@dataclass(frozen=True)
class Settings:
    data: Path
    seeds: range
    picture: Path | None


def print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for cells in (head, ["---"] * len(head), *rows):
        print("| " + " | ".join(map(str, cells)) + " |")
    print(flush=True)


def print_means(
    title: str,
    measure: Callable[[Trial], Mapping[str, float]],
    datasets: Sequence[str],
    settings: Settings,
) -> None:
    found = [
        [measure(make_trial(name, settings.data, seed)) for seed in settings.seeds]
        for name in datasets
    ]
    rows = []
    for name in found[0][0]:
        means = [np.mean([trial[name] for trial in trials]) for trials in found]
        cells = [
            f"{mean:.3f}" if mean >= 0.01 else f"{mean:.0e}" for mean in (*means, np.mean(means))
        ]
        rows.append([name, *cells])
    print_table([title, *datasets, "mean"], rows)
