"""One member from rows of our own choosing: the paper's baselines, which no board could hold."""

from typing import Any

import numpy as np

from smidgen_host.problem import Problem
from smidgen_host.reference.model import Model
from smidgen_host.reference.reservoir import Kept
from smidgen_host.reference.sample import Sample
from smidgen_host.reference.training import make_trainer

AMPLE_RAM = 4 << 20
_ROW_WEIGHT = 32  # leaves boosting room to reweight a row


def single_member(problem: Problem, chosen: np.ndarray, method: str, **options: Any) -> Model:
    """`chosen` are row numbers, which may repeat."""
    trainer = make_trainer(problem.job(method, AMPLE_RAM, rounds=1, **options), problem.rows)
    everything = range(len(problem))
    trainer.survey(everything)
    numbers, counts = np.unique(chosen, return_counts=True)
    bins, labels, costs = trainer.gather(everything, numbers)
    kept = Kept(numbers, counts, counts, len(problem))
    member = trainer.member(Sample(bins, labels, counts * _ROW_WEIGHT), kept, costs)
    trainer.model.ensemble.add(member)
    trainer.job.trained = 1
    return trainer.model
