"""A learning problem: rows, what they are called, and the job that learns from them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from smidgen_host.errors import UserError
from smidgen_host.names import Names
from smidgen_host.reference.rows import Rows
from smidgen_host.tables.columns import Matrix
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
    """The cost of [true class][answer]. Without one, a wrong answer costs the row's own cost."""

    def __len__(self) -> int:
        return len(self.rows)

    def subset(self, chosen: np.ndarray) -> "Problem":
        """The rows with these rising numbers."""
        rows = self.rows
        features = rows.features
        features = (
            features[chosen] if isinstance(features, np.ndarray) else _Subset(features, chosen)
        )
        return replace(self, rows=Rows(features, rows.labels[chosen], rows.costs[chosen]))

    def split(self, held_out: np.ndarray) -> tuple["Problem", "Problem"]:
        return self.subset(np.flatnonzero(~held_out)), self.subset(np.flatnonzero(held_out))

    def costs_of(self, answers: np.ndarray | int) -> np.ndarray:
        """What giving these answers costs, row by row."""
        if self.matrix is not None:
            return self.matrix[self.rows.labels, answers]
        return self.rows.costs[:, 0].astype(np.float64) * (self.rows.labels != answers)

    def job(self, method: str, ram: int, **options: Any) -> Job:
        """Plan a job for these rows, or say why there can be none."""
        if method not in DETECTORS:
            self._check_classes(method)
        elif len(self) < _FEWEST_NORMAL_ROWS:
            raise UserError(
                f"A detector needs at least {_FEWEST_NORMAL_ROWS} normal rows, not {len(self)}."
            )
        options = {"categorical": self.names.categorical, **options}
        return make_job(method, len(self.names.columns), len(self.names.classes), ram, **options)

    def normal_rows(self) -> "Problem":
        """What a detector learns from."""
        labels = self.rows.labels
        return self.subset(np.flatnonzero(labels == 0)) if labels.any() else self

    def _check_classes(self, method: str) -> None:
        weighed = self.rows.labels
        if method == "costing":
            weighed = weighed[self.rows.costs[:, 0] >= np.finfo(np.float32).tiny]
        if not len(weighed):
            raise UserError("Every training row has a cost of zero, so there is nothing to learn.")
        if weighed.min() == weighed.max():
            raise UserError(
                f"Only class {self.names.classes[weighed[0]]!r} has training rows with a cost. "
                "A classifier needs two classes; for normal data alone, use the anomaly method."
            )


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
