"""The ways to give costs: a column, a price per class, a matrix, or the costs of actions."""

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


def action_costs(table: Table, names: Sequence[str]) -> np.ndarray:
    """A column for each action. A gain is a negative cost, and an empty cell an unknown one."""
    costs = np.column_stack([table.numbers(name) for name in names])
    wrong = np.flatnonzero(np.isinf(costs).any(axis=1) | np.isnan(costs).all(axis=1))
    if len(wrong):
        found = "infinite" if np.isinf(costs[wrong[0]]).any() else "missing"
        raise UserError(
            f"{table.where(int(wrong[0]))}: the cost in {', '.join(map(repr, names))} is {found}. "
            "Every row needs a finite cost for at least one action."
        )
    return costs


def taken_costs(table: Table, name: str, taken: np.ndarray, actions: int) -> np.ndarray:
    """As `action_costs`, from the one action that each row took."""
    is_taken = taken[:, None] == np.arange(actions)
    return np.where(is_taken, action_costs(table, [name]), np.float32("nan"))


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
