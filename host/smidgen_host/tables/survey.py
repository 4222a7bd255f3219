"""One pass over a column, keeping the few figures that tell what it holds."""

import math
from dataclasses import dataclass

import numpy as np

from .cells import Cells
from .numbers import Notation, parse_numbers


@dataclass
class Survey:
    numbers: int = 0
    strays: int = 0  # cells that are neither numbers nor missing
    first_stray: int = 0
    low: float = math.inf
    high: float = -math.inf
    whole: bool = True
    rises: int = 0  # steps from one number to the next
    falls: int = 0
    repeats: bool = False  # whether some number is known to occur twice
    smallest_step: float = math.inf
    largest_step: float = -math.inf
    _last: float | None = None

    def add(self, values: np.ndarray) -> None:
        if not len(values):
            return
        self.numbers += len(values)
        self.low, self.high = min(self.low, values.min()), max(self.high, values.max())
        self.whole = self.whole and bool((values == np.floor(values)).all())
        if self.whole and not self.repeats:
            self.repeats = bool((np.diff(np.sort(values)) == 0).any())
        steps = np.diff(values) if self._last is None else np.diff(values, prepend=self._last)
        self.rises += int((steps > 0).sum())
        self.falls += int((steps < 0).sum())
        self.smallest_step = steps.min(initial=self.smallest_step)
        self.largest_step = steps.max(initial=self.largest_step)
        self._last = values[-1]


def survey_column(column: Cells, notation: Notation) -> Survey:
    survey = Survey()
    for start, cells in column.numbered():
        values, strays = parse_numbers(cells, notation)
        if strays.any() and not survey.strays:
            survey.first_stray = start + int(strays.argmax())
        survey.strays += int(strays.sum())
        with np.errstate(invalid="ignore", over="ignore"):  # steps between infinities
            survey.add(values[~np.isnan(values)])
    return survey
