"""What a run was asked for, and its tables and plots."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy.stats import sem


@dataclass(frozen=True)
class Settings:
    data: Path
    full_kdd98: Path | None = None
    figures: Path | None = None
    runs: int | None = None

    def seeds(self, usual: int) -> range:
        return range(self.runs or usual)


@dataclass(frozen=True)
class Panel:
    title: str
    measure: str
    rounds: Sequence[int]
    curves: Mapping[str, np.ndarray]  # run x round
    levels: Mapping[str, float]


def summary(runs: ArrayLike, digits: int) -> str:
    """The mean, and in brackets its standard error."""
    values = np.asarray(runs)
    return f"{values.mean():,.{digits}f} ({sem(values):,.{digits}f})"


def print_table(title: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"{title}\n")
    for row in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def draw(settings: Settings, name: str, panels: Sequence[Panel]) -> None:
    if not settings.figures:
        return
    figure = Figure((5 * len(panels), 3.6), layout="constrained")
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        for label, runs in panel.curves.items():
            axes.errorbar(panel.rounds, runs.mean(axis=0), sem(runs), label=label, capsize=2)
        for (label, level), style in zip(panel.levels.items(), ("--", ":", "-."), strict=False):
            axes.axhline(level, color="grey", linestyle=style, label=label)
        axes.set(title=panel.title, xlabel="rounds", ylabel=panel.measure)
        axes.legend(fontsize="small")
    figure.savefig(settings.figures / f"{name}.png", dpi=80)
