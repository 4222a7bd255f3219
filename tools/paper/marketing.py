"""The two direct-marketing problems: whom to contact, when each contact has its own gain."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold

from smidgen_host.errors import UserError
from smidgen_host.names import Names
from smidgen_host.problem import Problem
from smidgen_host.reference.rows import Rows
from smidgen_host.reference.training import fit
from smidgen_host.tables import Column, Table, read_table
from tools.paper.report import Settings

FOLDS = 5
MAILING_COST = 0.68
_KDD98_OUTCOMES = ("CONTROLN", "TARGET_B", "TARGET_D", "row_weight")
_BANK_OUTCOMES = ("y", "duration", "C_FP", "C_FN", "C_TP", "C_TN")

Experiment = Callable[[Problem, Problem, int], Any]
"""From training rows, test rows and a seed to one or more profits."""


@dataclass(frozen=True)
class Campaign:
    name: str
    rows: Problem
    test: Problem | None = None  # without one, `rows` are cross-validated
    in_dollars: bool = True  # or else as savings
    ram: int = 64 * 1024

    @property
    def measure(self) -> str:
        return "profit in dollars" if self.in_dollars else "savings"

    @property
    def digits(self) -> int:
        return 0 if self.in_dollars else 3

    @property
    def everyone(self) -> float:
        """The result of contacting every test row."""
        return float(self.result(gains(self.test or self.rows).sum()))

    def splits(self, seed: int) -> Iterator[tuple[Problem, Problem]]:
        if self.test:
            yield self.rows, self.test
            return
        labels = self.rows.rows.labels
        for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(
            labels, labels
        ):
            yield self.rows.subset(train), self.rows.subset(test)

    def profits(self, experiment: Experiment, seeds: range) -> np.ndarray:
        """For each seed, the experiment's profits summed over every test row."""
        runs = [[experiment(*split, seed) for split in self.splits(seed)] for seed in seeds]
        return np.sum(runs, axis=1)

    def result(self, profits: np.ndarray) -> np.ndarray:
        return profits if self.in_dollars else self.savings(profits)

    def savings(self, profits: np.ndarray) -> np.ndarray:
        """The share that is saved of what the best constant answer loses."""
        each = gains(self.test or self.rows)
        constant = max(0, each.sum())
        return (profits - constant) / (each[each > 0].sum() - constant)


def gains(problem: Problem) -> np.ndarray:
    return problem.rows.costs[:, 0].astype(np.float64) * (2 * problem.rows.labels - 1)


def profit(problem: Problem, contacted: np.ndarray) -> float:
    return float(gains(problem) @ contacted)


def trained(method: str, ram: int, **options: Any) -> Experiment:
    def experiment(train: Problem, test: Problem, seed: int) -> float:
        model = fit(train.job(method, ram, seed=seed, **options), train.rows)
        return profit(test, model.predict(test.rows.features))

    return experiment


def campaigns(settings: Settings) -> list[Campaign]:
    full = settings.full_kdd98
    return [full_kdd98(full) if full else _kdd98(settings.data), _bank(settings.data)]


def full_kdd98(folder: Path) -> Campaign:
    """The cup's own files. Their 479 inputs need a larger budget than the sample's 47."""
    learning, test, targets = (
        read_table(folder / name) for name in ("cup98LRN.txt", "cup98VAL.txt", "valtargt.txt")
    )
    columns = _inputs(learning, _KDD98_OUTCOMES)
    gifts = dict(zip(targets.numbers("CONTROLN"), targets.numbers("TARGET_D"), strict=True))
    if not gifts.keys() >= set(test.numbers("CONTROLN")):
        raise UserError(f"{targets.path} lacks some of the donors in {test.path}.")
    test_gifts = np.array([gifts[donor] for donor in test.numbers("CONTROLN")])
    return Campaign(
        "KDD-98",
        _problem(learning, columns, learning.numbers("TARGET_D") - MAILING_COST),
        _problem(test, columns, test_gifts - MAILING_COST),
        ram=512 * 1024,
    )


def _kdd98(data: Path) -> Campaign:
    table = read_table(data / "kdd98/all.csv.gz")
    each = table.numbers("row_weight") * (np.nan_to_num(table.numbers("TARGET_D")) - MAILING_COST)
    return Campaign("kdd98", _problem(table, _inputs(table, _KDD98_OUTCOMES), each))


def _bank(data: Path) -> Campaign:
    table = read_table(data / "bank_marketing/all.csv.gz")
    number = table.numbers
    subscribed = table.labels("y", ["no", "yes"])[0] == 1
    each = np.where(subscribed, number("C_FN") - number("C_TP"), number("C_TN") - number("C_FP"))
    problem = _problem(table, _inputs(table, _BANK_OUTCOMES), each)
    return Campaign("bank_marketing", problem, in_dollars=False)


def _inputs(table: Table, outcomes: tuple[str, ...]) -> list[Column]:
    return table.choose_inputs([name for name in outcomes if name in table.names], [], [])[0]


def _problem(table: Table, columns: list[Column], each: np.ndarray) -> Problem:
    costs = np.abs(each).astype(np.float32)[:, None]
    rows = Rows(table.matrix(columns)[:], (each > 0).astype(np.int64), costs)
    return Problem(rows, Names(tuple(columns), ("skip", "contact")))
