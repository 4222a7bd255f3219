"""smidgen distil"""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from smidgen_host.cli import few_labels, options
from smidgen_host.cli.console import say, show_json, show_table
from smidgen_host.cli.costs import class_prices
from smidgen_host.errors import UserError
from smidgen_host.files import check_output
from smidgen_host.fleet.distilling import MISS_COST, for_each_task, for_fleet
from smidgen_host.m2lid.tasks import rows_by_task
from smidgen_host.model_file import SavedModel
from smidgen_host.problem import make_job
from smidgen_host.reference.rows import check_int16
from smidgen_host.summary import ram_to_predict
from smidgen_shared.plan import learners

_LONGEST_NAME = 50


def add_arguments(parser: ArgumentParser) -> None:
    few_labels.add_arguments(parser)
    group = parser.add_argument_group("the boards' models")
    group.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    group.add_argument(
        "--per-task", action="store_true", help="a model for each task, in the folder named by -o"
    )
    group.add_argument("--ram", type=options.size, default="32K", help="the budget (default: 32K)")
    group.add_argument("--learner", choices=learners("costing"), help="default: tree")
    group.add_argument("--rounds", type=int, metavar="N", help="members (default: 40)")
    group.add_argument("--input", choices=("float32", "int16"), default="float32")
    group.add_argument(
        "--class-cost",
        metavar="CLASS=PRICE",
        action="append",
        default=[],
        help=f"the price of missing a class (default: {MISS_COST:g} for the rare one, else 1)",
    )
    options.add_json(parser)


def run(args: Namespace) -> int:
    _check_output(args)
    source = few_labels.FewLabels(args)
    names, values = source.names, source.values
    prices = class_prices(args.class_cost, names.classes)
    if not args.class_cost:
        prices[source.rare] = MISS_COST
    settings = {name: getattr(args, name) for name in ("learner", "rounds", "seed", "input")}
    # Refuse a budget that is too small before the long work.
    make_job("costing", len(names.columns), 2, args.ram, categorical=names.categorical, **settings)
    if args.input == "int16":
        check_int16(values)
    paths = _task_paths(args, source.task_names) if args.per_task else [args.output]
    classes = source.classes_of(source.fill())
    lessons = values, classes, prices[classes]
    if args.per_task:
        models = list(for_each_task(*lessons, source.tasks, names, args.ram, **settings))
        groups = rows_by_task(source.tasks)
        _make_folder(args.output)
    else:
        models, groups = [for_fleet(*lessons, names, args.ram, **settings)], [slice(None)]
    reports = []
    for path, model, rows in zip(paths, models, groups, strict=True):
        model.save(path)
        figures = _figures(model, values[rows], classes[rows], source.rare)
        reports.append({"model": str(path), **figures})
    _show(reports, args)
    return 0


def _check_output(args: Namespace) -> None:
    if args.per_task and not args.task:
        raise UserError("--per-task needs --task, the column that names each row's machine.")
    if args.per_task and args.output.is_file():
        raise UserError(f"{args.output} is a file. With --per-task, -o names a folder.")
    if not (args.per_task and args.output.is_dir()):
        check_output(args.output, args.data, kind=".smg")


def _task_paths(args: Namespace, tasks: Sequence[str]) -> list[Path]:
    """A file for each task. Whatever a task is called, its file is its own and in the folder."""
    paths: dict[str, Path] = {}
    for task in tasks:
        stem = re.sub(r"^[.-]|[^\w.-]", "_", task)[:_LONGEST_NAME]
        while stem.casefold() in paths:
            stem += f"-{len(paths) + 1}"
        path = paths[stem.casefold()] = args.output / f"{stem}.smg"
        if stem != task:
            say(f"The model for task {task!r} is {path}")
        if args.output.is_dir():
            check_output(path, args.data)
    return list(paths.values())


def _make_folder(path: Path) -> None:
    try:
        path.mkdir(exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot make the folder {path}: {error.strerror}.") from error


def _figures(model: SavedModel, values: np.ndarray, classes: np.ndarray, rare: int) -> dict:
    flagged, taught = model.predict(values) == rare, classes == rare
    return {
        "rows": len(classes),
        "rare_rows": int(taught.sum()),
        "found": int((flagged & taught).sum()),
        "also_flagged": int((flagged & ~taught).sum()),
        "ram_to_predict": ram_to_predict(model),
    }


def _show(reports: list[dict[str, Any]], args: Namespace) -> None:
    if args.json:
        show_json({"models": reports})
    else:
        head = ("model", "rows", "rare", "found", "also flagged", "RAM")
        rows = [list(report.values()) for report in reports]
        show_table("On the filled-in labels, which is not a test", head, rows)
    say(f"Saved {args.output}")
    found, rare = (sum(report[name] for report in reports) for name in ("found", "rare_rows"))
    if 2 * found < rare:
        remedy = "--per-task, " * bool(args.task and not args.per_task)
        say(f"Most rare rows are missed. Try {remedy}more --ram, or a higher --class-cost.")
