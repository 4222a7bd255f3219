"""The plots of the report and the sweep. None holds a user's text, which is left to the page."""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

_BLUE, _ORANGE, _GREY = "#2563a8", "#d9730d", "#555555"
_SCORE_BINS = 50


def render(figure: Figure, kind: str) -> bytes:
    file = io.BytesIO()
    with rc_context({"svg.hashsalt": "smidgen"}):
        figure.savefig(file, format=kind, dpi=150, metadata={"Date": None} if kind == "svg" else {})
    return file.getvalue()


def round_chart(values: dict[int, float], measure: str, marks: dict[str, float | None]) -> Figure:
    figure, axes = _canvas("rounds", f"held-out {measure}")
    axes.plot(list(values), list(values.values()), "o-", color=_BLUE, label="Smidgen")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _mark_levels(axes, marks)
    axes.set_ylim(bottom=min(0, *values.values()))
    return figure


def score_chart(groups: dict[str, np.ndarray], threshold: float) -> Figure:
    """Each group's own distribution, so that a rare one shows. Far scores pile up at the ends."""
    figure, axes = _canvas("score", "share of the group's rows")
    groups = {name: scores for name, scores in groups.items() if len(scores)}
    ends = [np.percentile(scores, (0.5, 99.5)) for scores in groups.values()]
    low, high = min(np.min(ends), threshold - 1), max(np.max(ends), threshold + 1)
    high = min(high, threshold + 8 * (threshold - low)) if low >= 0 else high
    step = (high - low) / _SCORE_BINS
    # An edge just above the threshold, so that no bar holds both answers.
    steps = np.arange(np.floor((low - threshold) / step) - 1, (high - threshold) / step + 1)
    edges = threshold + min(0.5, step / 2) + step * steps
    for (name, scores), colour in zip(groups.items(), (_BLUE, _ORANGE), strict=False):
        shares = np.histogram(scores.clip(edges[0], edges[-1]), edges)[0] / len(scores)
        axes.stairs(shares, edges, fill=True, alpha=0.6, color=colour, label=name)
    axes.axvline(threshold, color="black", linestyle="--", label=f"threshold ({threshold:,})")
    axes.legend(frameon=False)
    return figure


def budget_chart(
    budgets: Sequence[int],
    runs: Sequence[Sequence[float]],
    measure: str,
    marks: dict[str, float | None],
) -> Figure:
    figure, axes = _canvas("RAM budget", f"held-out {measure}")
    axes.plot(budgets, np.mean(runs, axis=1), "o-", color=_BLUE, label="Smidgen")
    axes.fill_between(budgets, np.min(runs, axis=1), np.max(runs, axis=1), color=_BLUE, alpha=0.15)
    axes.set_xscale("log", base=2)
    axes.set_xticks(budgets, [f"{budget / 1024:.4g}K" for budget in budgets])
    axes.minorticks_off()
    _mark_levels(axes, marks)
    return figure


def _canvas(across: str, up: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(7.5, 3.2), layout="constrained")
    axes = figure.add_subplot(xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    return figure, axes


def _mark_levels(axes: Axes, marks: dict[str, float | None]) -> None:
    for (name, level), colour in zip(marks.items(), (_ORANGE, _GREY), strict=False):
        if level is not None:
            axes.axhline(level, color=colour, linestyle="--", label=name)
    axes.legend(frameon=False)
