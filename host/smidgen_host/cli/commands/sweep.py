"""smidgen sweep"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from smidgen_host import sweep
from smidgen_host.baseline import Baseline, run_baseline
from smidgen_host.cli import options
from smidgen_host.cli.console import figure, progress_bars, say, show_json, show_table
from smidgen_host.cli.reading import Source
from smidgen_host.errors import UserError
from smidgen_host.files import check_output, write_whole
from smidgen_host.problem import Problem
from smidgen_shared.plan import ram_used

_BUDGETS = "8K,12K,16K,24K,32K,48K,64K,96K,128K"
_PLOT_KINDS = (".png", ".svg", ".pdf")
_MOST_REPEATS = 100
_BAR = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.conflict_handler = "resolve"  # --ram takes a list here
    options.add_problem(parser)
    options.add_split(parser)
    options.add_job(parser)
    group = parser.add_argument_group("the sweep")
    group.add_argument(
        "--ram", type=_sizes, default=_BUDGETS, metavar="A,B", help=f"default: {_BUDGETS}"
    )
    group.add_argument("--repeats", type=int, default=3, help="seeds per budget (default: 3)")
    group.add_argument(
        "-o", "--plot", type=Path, metavar="FILE", help="save a plot as .png, .svg or .pdf"
    )
    options.add_json(parser)


def run(args: Namespace) -> int:
    check_output(args.plot, args.data, args.costs, args.test)
    if args.plot and args.plot.suffix.lower() not in _PLOT_KINDS:
        raise UserError(f"The name of a plot must end in one of {', '.join(_PLOT_KINDS)}.")
    if not 1 <= args.repeats <= _MOST_REPEATS:
        raise UserError(f"--repeats must be from 1 to {_MOST_REPEATS}.")
    source = Source(args)
    train, test, split = source.split()
    if not source.detects and not source.by_action and np.ptp(test.rows.labels) == 0:
        raise UserError(
            "The held-out rows are all of one class. Choose others with --test or --split."
        )
    points = _try_budgets(args, source.method, train, test)
    measure = sweep.main_measure(points[0])
    enough = sweep.smallest_adequate(points, measure).job.ram
    baseline = run_baseline(points[0].job, train, test)
    if args.json:
        content = {"split": split, "test_rows": len(test), "measure": measure, "enough_ram": enough}
        content["budgets"] = [_figures(point, measure) for point in points]
        show_json(content | {"baseline": {"name": baseline.name} | baseline.quality})
    else:
        _show(f"Tested on {len(test):,} held-out rows: {split}", points, measure)
        print(f"{baseline.name}, with no budget: {measure} {figure(baseline.quality[measure])}.")
        print(f"{_label(enough)} is the smallest budget within {sweep.TOLERANCE} of the best here.")
    if args.plot:
        _plot(args.plot, points, measure, baseline)
    return 0


def _sizes(text: str) -> list[int]:
    return sorted({options.size(part) for part in text.split(",")})


def _label(ram: int) -> str:
    return f"{ram:,}" if ram % 1024 else f"{ram // 1024}K"


def _try_budgets(args: Namespace, method: str, train: Problem, test: Problem) -> list[sweep.Point]:
    def plan(ram: int):
        seeds = range(args.seed, args.seed + args.repeats)
        return [train.job(method, ram, **options.job_options(args) | {"seed": s}) for s in seeds]

    plan(args.ram[-1])  # whatever refuses the largest budget refuses them all
    points = []
    with progress_bars() as stages:
        progress = stages("Training")
        for done, ram in enumerate(args.ram, 1):
            try:
                jobs = plan(ram)
            except UserError as error:
                say(f"Skipped {_label(ram)}: {error}")
                continue
            points.append(sweep.try_budget(jobs, train, test))
            sweep.main_measure(points[0])  # refuses at once if there is nothing to go by
            progress(done, len(args.ram))
    return points


def _figures(point: sweep.Point, measure: str) -> dict[str, object]:
    sizes = {"ram": point.job.ram, "ram_used": ram_used(point.job)}
    sizes |= {"ram_to_predict": point.ram_to_predict, "rows_per_member": point.job.sample}
    return {**sizes, **point.means(), "by_seed": point.values(measure)}


def _show(title: str, points: list[sweep.Point], measure: str) -> None:
    others = ["detected", "false_alarms"] if measure == "auc" else ["cost"]
    rows = []
    for point in points:
        values, means = point.values(measure), point.means()
        mean = float(np.mean(values))
        spread = f" ± {np.std(values, ddof=1):.3f}" if len(values) > 1 else ""
        sizes = [_label(point.job.ram), figure(point.ram_to_predict)]
        bar = ("#" * round(_BAR * mean)).ljust(_BAR, ".")
        rows.append([*sizes, *(figure(means[name]) for name in others), f"{mean:.3f}{spread}", bar])
    head = ["RAM", "to predict", *(name.replace("_", " ") for name in others), measure, "0 to 1"]
    show_table(title, head, rows)


def _plot(path: Path, points: list[sweep.Point], measure: str, baseline: Baseline) -> None:
    from smidgen_host import charts

    budgets, runs = [p.job.ram for p in points], [p.values(measure) for p in points]
    chart = charts.budget_chart(budgets, runs, measure, {baseline.name: baseline.quality[measure]})
    write_whole(path, charts.render(chart, path.suffix[1:].lower()))
    say(f"Wrote {path}")
