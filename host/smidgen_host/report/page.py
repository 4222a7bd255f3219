"""Filling in the page."""

from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from smidgen_host import charts
from smidgen_host.baseline import Baseline, run_baseline
from smidgen_host.comparison import Comparison, Training
from smidgen_host.files import write_whole
from smidgen_host.problem import Problem
from smidgen_host.quality import measure_answers
from smidgen_host.reference.model import Model
from smidgen_host.report import analysis
from smidgen_host.summary import facts, ram_by_use
from smidgen_host.wording import figure, plain
from smidgen_shared.job import Job
from smidgen_shared.rates import RATE_UNIT

_MOST_BARS = 25


@dataclass(frozen=True)
class Trial:
    """The rows that a model learned from, and those that it has not seen."""

    title: str
    train: Problem
    test: Problem
    split: str
    left_out: dict[str, str]
    saved_rows: int | None = None  # of the saved model, if that is another one


def write_report(path: Path, trial: Trial, outcome: Comparison | Training, on: str) -> None:
    """The outcome is a comparison if a device took part."""
    environment = Environment(
        loader=PackageLoader("smidgen_host.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {"figure": figure, "plain": plain, "image": _image}
    page = environment.get_template("page.html").render(_content(trial, outcome), on=on)
    write_whole(path, page.encode())


def _content(trial: Trial, outcome: Comparison | Training) -> dict[str, Any]:
    comparison = outcome if isinstance(outcome, Comparison) else None
    model = (outcome.training if isinstance(outcome, Comparison) else outcome).reference
    job, test = model.job, trial.test
    answers = comparison.reference if comparison else model.answers(test.rows.features)
    quality = measure_answers(job, test, answers)
    baseline = run_baseline(job, trial.train, test)
    sides = {"Device": measure_answers(job, test, comparison.device)} if comparison else {}
    sides |= {"NumPy reference": quality, baseline.name: baseline.quality}
    effects, shuffled_rows = analysis.importances(model, test)
    ranked = sorted(zip(test.names.feature_names(job), effects, strict=True), key=lambda p: -p[1])
    knows_truth = not np.isnan(test.rows.costs).any()  # the cheapest action may be unknown
    measure = "cost" if "cost" in quality else "detected" if "detected" in quality else None
    return {
        "trial": trial,
        "comparison": comparison,
        "job": job,
        "facts": facts(model),
        "sides": sides,
        "measures": list(quality),
        "baseline": baseline,
        "round_measure": (measure or "false alarms"),
        "round_chart": _round_chart(job, trial, measure or "false_alarms", quality, baseline),
        "classes": ("normal", "anomaly") if model.alarm else test.names.classes,
        "confusion": analysis.confusion(test, answers[0]).tolist() if knows_truth else None,
        "score_chart": _score_chart(model, test, answers[1]) if job.classes == 2 else None,
        "importances": ranked[:_MOST_BARS],
        "shuffled_rows": shuffled_rows,
        "ram": list(ram_by_use(job).items()),
    }


def _round_chart(
    job: Job, trial: Trial, measure: str, final: dict[str, float | None], baseline: Baseline
) -> Figure:
    test = trial.test
    qualities = analysis.quality_by_round(job, trial.train, test) | {job.rounds: final}
    marks = {baseline.name: baseline.quality[measure]}
    if measure == "cost":
        marks["best constant answer"] = min(test.costs_of(n).sum() for n in range(job.classes))
    elif measure == "false_alarms":
        marks["rate asked for"] = job.false_alarms / RATE_UNIT
    values = {rounds: quality[measure] or 0 for rounds, quality in qualities.items()}
    return charts.round_chart(values, measure.replace("_", " "), marks)


def _score_chart(model: Model, test: Problem, scores: np.ndarray) -> Figure:
    alarm = model.alarm
    if np.isnan(test.rows.costs).any():
        return charts.score_chart({"all rows": scores}, 0)
    names = ("normal", "anomaly") if alarm else ("class 0", "class 1")
    groups = {name: scores[test.rows.labels == at] for at, name in enumerate(names)}
    return charts.score_chart(groups, alarm.threshold if alarm else 0)


def _image(chart: Figure) -> str:
    return "data:image/svg+xml;base64," + b64encode(charts.render(chart, "svg")).decode()
