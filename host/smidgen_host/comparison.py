"""Training on a board and in NumPy, and checking that the two agree."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from smidgen_host.board.progress import Progress, no_progress
from smidgen_host.model_file import SavedModel, decode, encode
from smidgen_host.problem import Problem
from smidgen_host.reference.training import make_trainer, passes
from smidgen_shared.job import Job
from smidgen_shared.plan import ram_used

if TYPE_CHECKING:
    from smidgen_host.board.board import Board

Stages = Callable[[str], Progress]
"""Gives the progress callback for a named stage of the work."""


def no_stages(name: str) -> Progress:
    return no_progress


@dataclass(frozen=True)
class Training:
    model: SavedModel  # the board's, if there was one
    reference: SavedModel
    rows: int
    wire_bytes: int
    seconds: float

    @property
    def identical(self) -> bool:
        return encode(self.model) == encode(self.reference)

    def figures(self) -> dict[str, float]:
        return {
            "rows": self.rows,
            "ram_used": ram_used(self.model.job),
            "model_bytes": len(self.model.to_bytes()),
            "wire_bytes": self.wire_bytes,
            "seconds": round(self.seconds, 3),
        }


@dataclass(frozen=True)
class Comparison:
    training: Training
    test: Problem
    device: tuple[np.ndarray, np.ndarray]  # predictions and scores
    reference: tuple[np.ndarray, np.ndarray]

    @property
    def mismatches(self) -> int:
        """Rows whose prediction or score differs."""
        return int(np.any(np.not_equal(self.device, self.reference), axis=0).sum())

    @property
    def agrees(self) -> bool:
        return self.training.identical and not self.mismatches


def train(
    problem: Problem,
    job: Job,
    board: Board | None,
    stages: Stages = no_stages,
    shortcut: bool = True,
) -> Training:
    started, progress = time.perf_counter(), stages("Training")
    if board is None:
        trainer = make_trainer(job, problem.rows)
        for done, _ in enumerate(trainer.fit(), 1):
            progress(done, passes(job))
        model = reference = trainer.model
    else:
        reference = board.fit(job, problem.rows, shortcut, progress)
        model = decode(board.model_bytes())
    return Training(
        SavedModel(model, problem.names),
        SavedModel(reference, problem.names),
        len(problem),
        board.wire_bytes if board else 0,
        time.perf_counter() - started,
    )


def compare(
    training: Training, test: Problem, board: Board, stages: Stages = no_stages
) -> Comparison:
    """Ask the board that did the training, and the reference, about the test rows."""
    device = board.answers(test.windows or test.rows.features, stages("Testing"))
    return Comparison(training, test, device, training.reference.answers(test.rows.features))
