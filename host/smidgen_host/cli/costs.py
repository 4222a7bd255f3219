"""The three ways to give costs: a column, a price per class, or a matrix."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from smidgen_host.errors import UserError
from smidgen_host.tables import Table, match_label, read_table


def cost_column(table: Table, name: str) -> np.ndarray:
    costs = table.numbers(name)
    wrong = np.flatnonzero(~(np.isfinite(costs) & (costs >= 0)))
    if len(wrong):
        cost = costs[wrong[0]]
        found = "missing" if np.isnan(cost) else f"{cost:g}"
        raise UserError(
            f"{table.where(int(wrong[0]))}: the cost in {table.find(name)!r} is {found}. "
            "Every row needs a finite cost of zero or more."
        )
    return costs


def class_prices(settings: Sequence[str], classes: Sequence[str]) -> np.ndarray:
    """From settings such as "fault=20" or "a=2,b=5"."""
    prices = np.ones(len(classes), np.float32)
    for setting in settings:
        for part in setting.split(",") if setting.count("=") > 1 else [setting]:
            name, _, text = part.rpartition("=")
            try:
                price = float(text)
            except ValueError:
                price = math.nan
            if not name or not 0 <= price <= np.finfo(np.float32).max:
                raise UserError(
                    f"--class-cost {part}: expected a class and a cost of zero or more, "
                    "such as fault=20."
                )
            prices[find_class(name, classes, "--class-cost")] = price
    return prices


def cost_matrix(path: Path, classes: Sequence[str]) -> np.ndarray:
    """A table whose first column names the true class and whose header names the answers."""
    table = read_table(path)
    codes, truths = table.labels(table.names[0])
    if codes.min() < 0:
        raise UserError(f"{table.where(int(codes.argmin()))}: the first column must name a class.")
    rows = [find_class(truths[code], classes, str(path)) for code in codes]
    columns = [find_class(name, classes, str(path)) for name in table.names[1:]]
    if sorted(rows) != sorted(columns) or sorted(rows) != list(range(len(classes))):
        raise UserError(
            f"{path} needs one row and one column for each of {', '.join(classes)}: "
            "true classes down the first column, answers along the header."
        )
    matrix = np.empty((len(classes), len(classes)), np.float32)
    for name, column in zip(table.names[1:], columns, strict=True):
        matrix[rows, column] = cost_column(table, name)
    return matrix


def find_class(name: str, classes: Sequence[str], source: str) -> int:
    code = match_label(name, classes)
    if code is None:
        raise UserError(f"{source}: there is no class {name!r}. Classes: {', '.join(classes)}.")
    return code
