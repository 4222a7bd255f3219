"""A learning problem: rows, what they are called, and the job that learns from them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from smidgen_host.errors import UserError
from smidgen_host.names import Names
from smidgen_host.reference.rows import Rows, check_int16
from smidgen_host.tables.columns import Matrix
from smidgen_host.windows import Windows
from smidgen_shared.job import Job
from smidgen_shared.plan import plan

DETECTORS = ("anomaly", "qbad")
DETECTOR_CLASSES = ("0", "1")
_FEWEST_NORMAL_ROWS = 8


@dataclass(frozen=True)
class Problem:
    rows: Rows
    names: Names
    matrix: np.ndarray | None = None
    """The cost of [true class][answer]. Without one, a row has the cost of a wrong answer, or of
    each answer: see `Rows`."""
    windows: Windows | None = None
    """The raw samples of each row, where rows are window features."""

    @classmethod
    def of_actions(cls, features: Matrix, costs: np.ndarray, names: Names) -> "Problem":
        """From each row's cost for each action, NaN where unknown. The cheapest is its label."""
        labels = np.where(np.isnan(costs), np.inf, costs).argmin(axis=1)
        return cls(Rows(features, labels, costs), names)

    @property
    def by_action(self) -> bool:
        return self.rows.costs.shape[1] > 1

    def __len__(self) -> int:
        return len(self.rows)

    def subset(self, chosen: np.ndarray) -> "Problem":
        """The rows with these rising numbers."""
        rows = self.rows
        features = rows.features
        features = (
            features[chosen] if isinstance(features, np.ndarray) else _Subset(features, chosen)
        )
        rows = Rows(features, rows.labels[chosen], rows.costs[chosen])
        return replace(self, rows=rows, windows=self.windows and self.windows.only(chosen))

    def split(self, held_out: np.ndarray) -> tuple["Problem", "Problem"]:
        return self.subset(np.flatnonzero(~held_out)), self.subset(np.flatnonzero(held_out))

    def costs_of(self, answers: np.ndarray | int) -> np.ndarray:
        """What giving these answers costs, row by row.

        An unknown cost is taken as the mean of the known ones of rows with the same answer, which
        is fair if the logged actions were chosen at random.
        """
        if self.by_action:
            return _costs_of_actions(self.rows.costs, np.broadcast_to(answers, len(self)))
        if self.matrix is not None:
            return self.matrix[self.rows.labels, answers]
        return self.rows.costs[:, 0].astype(np.float64) * (self.rows.labels != answers)

    def job(self, method: str, ram: int, **options: Any) -> Job:
        """Plan a job for these rows, or say why there can be none."""
        if self.by_action:
            self._check_actions(method)
        elif method not in DETECTORS:
            self._check_classes(method)
        elif len(self) < _FEWEST_NORMAL_ROWS:
            raise UserError(
                f"A detector needs at least {_FEWEST_NORMAL_ROWS} normal rows, not {len(self)}."
            )
        options = {"categorical": self.names.categorical, **options}
        if self.windows:
            options |= {"window": self.windows.size, "step": self.windows.step}
        # With two classes, costing needs no more of a matrix than each class's price.
        many = method == "costing" and len(self.names.classes) > 2
        if self.matrix is not None and (many or method.startswith("csq")):
            options["costs"] = self.matrix.tolist()
        job = make_job(method, len(self.names.columns), len(self.names.classes), ram, **options)
        if job.input == "h":
            check_int16(self.windows.samples if self.windows else self.rows.features)
        return job

    def normal_rows(self) -> "Problem":
        """What a detector learns from."""
        labels = self.rows.labels
        return self.subset(np.flatnonzero(labels == 0)) if labels.any() else self

    def _check_actions(self, method: str) -> None:
        if not method.startswith("csq"):
            raise UserError(
                f"{method} cannot learn from a cost for each action. Use csq-cu or csq-ci."
            )
        untried = np.flatnonzero(np.isnan(self.rows.costs).all(axis=0))
        if len(untried):
            raise UserError(f"No training row has a cost for {self.names.classes[untried[0]]!r}.")

    def _check_classes(self, method: str) -> None:
        weighed = self.rows.labels
        if method != "bagging":
            weighed = weighed[self.rows.costs[:, 0] >= np.finfo(np.float32).tiny]
        if not len(weighed):
            raise UserError("Every training row has a cost of zero, so there is nothing to learn.")
        if weighed.min() == weighed.max():
            raise UserError(
                f"Only class {self.names.classes[weighed[0]]!r} has training rows with a cost. "
                "A classifier needs two classes; for normal data alone, use the anomaly method."
            )


def matrix_prices(matrix: np.ndarray) -> np.ndarray:
    """What is at stake for each true class: its answers' savings against the worst, summed."""
    savings = matrix.max(axis=1, keepdims=True).astype(np.float64) - matrix
    return np.minimum(savings.sum(axis=1), np.finfo(np.float32).max).astype(np.float32)


def _costs_of_actions(costs: np.ndarray, answers: np.ndarray) -> np.ndarray:
    found = costs[np.arange(len(costs)), answers].astype(np.float64)
    for action in np.unique(answers[np.isnan(found)]):
        alike = answers == action
        known = next(
            (c for c in (found[alike], costs[:, action]) if not np.isnan(c).all()), costs.ravel()
        )
        found[alike & np.isnan(found)] = np.nanmean(known)
    return found


def make_job(method: str, features: int, classes: int, ram: int, **options: Any) -> Job:
    try:
        return plan(method, features, classes, ram, options)
    except ValueError as error:
        message = str(error)
        raise UserError(f"{message[0].upper()}{message[1:]}.") from error


@dataclass(frozen=True)
class _Subset:
    """Some rows of a matrix that is on disk."""

    whole: Matrix
    chosen: np.ndarray

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self.chosen), self.whole.shape[1]

    def __getitem__(self, rows: slice | np.ndarray) -> np.ndarray:
        wanted = self.chosen[rows]
        if isinstance(rows, slice) and len(wanted) and wanted[-1] - wanted[0] < 8 * len(wanted):
            return self.whole[int(wanted[0]) : int(wanted[-1]) + 1][wanted - wanted[0]]
        return self.whole[wanted]
