"""Folding z-scoring into a model's thresholds, so that it takes raw rows."""

import copy

import numpy as np

from smidgen_host.fleet.tree_parts import splits_and_votes
from smidgen_host.reference.model import Model
from smidgen_host.reference.rows import MISSING, TOP, to_keys, to_values
from smidgen_shared.trees import SLOT_MASK


def standardised(values: np.ndarray, mean: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return ((values - mean) / deviation).astype(np.float32)


def fold(model: Model, mean: np.ndarray, deviation: np.ndarray) -> Model:
    """A model that answers raw rows exactly as `model` answers them once `standardised`."""
    job, sections = copy.copy(model.job), copy.deepcopy(model.sections)

    def raw(keys: np.ndarray, features: np.ndarray) -> np.ndarray:
        stays = np.isin(features, job.categorical) | (keys == MISSING) | (keys == TOP)
        return np.where(stays, keys, _highest_within(keys, mean[features], deviation[features]))

    sections["EDGE"] = raw(sections["EDGE"], np.arange(job.features).repeat(job.bins))
    if "TREE" in sections:
        code = sections["TREE"]
        splits = splits_and_votes(code, job.classes)[0]
        code[splits + 1] = raw(code[splits + 1], (code[splits] & SLOT_MASK) % job.features)
    return Model(job, sections)


def _highest_within(limits: np.ndarray, mean: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    """The highest raw key whose z-score's key is within each limit.

    Found bit by bit, since multiplying back could round a threshold across a reading.
    """
    found = np.zeros(len(limits), np.uint32)
    for bit in reversed(range(32)):
        trial = found | np.uint32(1 << bit)
        within = to_keys(standardised(to_values(trial), mean, deviation)) <= limits
        found = np.where(within, trial, found)
    return np.minimum(found, np.uint32(TOP - 1))
