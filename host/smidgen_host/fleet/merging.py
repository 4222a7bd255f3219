"""Joining forests that were trained on separate boards into one that fits a budget."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from smidgen_host.errors import UserError
from smidgen_host.fleet.agreement import Renumbering, check_mergeable, line_up
from smidgen_host.fleet.tree_parts import splits_and_votes
from smidgen_host.model_file import SavedModel
from smidgen_host.reference.ensembles.forest import split_trees
from smidgen_host.reference.model import Model
from smidgen_host.reference.rows import to_keys, to_values
from smidgen_host.summary import ram_to_predict
from smidgen_shared.trees import CLASS_MASK, EQUALS, HIGH_SHIFT, MOST_REACH, SLOT_MASK

_MOST_TREES = 1024
_MOST_WEIGHT = 0xFFFF
_REACH = 1  # its place in a tree's head

Trees = list[np.ndarray]


@dataclass(frozen=True)
class Merged:
    model: SavedModel
    kept: list[int]  # trees from each model
    recoded: list[str]  # the models whose boards must now order or code their rows another way


def merge(models: Mapping[str, SavedModel], ram: int = 32768) -> Merged:
    """Each model, given under a name for messages, gets an equal share of `ram` and of the vote."""
    if not 2 <= len(models) <= _MOST_TREES:
        raise UserError(f"Merging takes 2 to {_MOST_TREES:,} different models, not {len(models)}.")
    check_mergeable(models)
    names, renumberings = line_up(models)
    sources = list(zip(models.items(), renumberings, strict=True))
    offers = [_renumbered(name, model, change) for (name, model), change in sources]
    first = next(iter(models.values()))
    fixed = ram_to_predict(first) - first.sections["TREE"].nbytes
    needed = fixed + sum(trees[0].nbytes for trees in offers)
    if needed > ram:
        raise UserError(
            f"One tree from each model needs {needed:,} bytes of RAM, not {ram:,}. Raise --ram."
        )
    chosen = _equal_votes(_fair_shares(offers, ram - needed), first.job.classes)
    # In turns, so that the first trees stand for every board if this model is merged again.
    trees = [tree for turn in zip_longest(*chosen) for tree in turn if tree is not None]
    job = copy.copy(first.job)
    job.method, job.learner, job.ram, job.drift = "imported", "tree", ram, 0
    job.rounds = job.trained = len(trees)
    job.matrix = ()  # each model's costs are already in its votes
    if any(model.job.input != job.input for model in models.values()):
        job.input = "f"
    sections = {tag: data for tag, data in first.sections.items() if tag != "EDGE"}
    model = SavedModel(Model(job, sections | {"TREE": np.concatenate(trees)}), names)
    recoded = [name for (name, _), change in sources if change.alters_rows]
    return Merged(model, [len(trees) for trees in chosen], recoded)


def _renumbered(name: str, model: SavedModel, change: Renumbering) -> Trees:
    """A model's trees in the merged model's numbering, those most worth keeping first."""
    job, code = model.job, model.sections["TREE"].astype(np.int64)
    if not len(code):
        raise UserError(f"{name} has no trees. Train it again.")
    splits, votes = splits_and_votes(code, job.classes)
    features = (code[splits] & SLOT_MASK) % job.features
    for feature, codes in change.codes.items():
        tests = splits[features == feature]
        if not (code[tests] & EQUALS).all():
            raise UserError(f"{name} treats categories as ordered, so its codes cannot be changed.")
        values = to_values(code[tests + 1])
        known = np.isin(values, np.arange(len(codes)))
        code[tests[known] + 1] = to_keys(codes[values[known].astype(int)])
    code[splits] += change.features[features] - features
    classes = code[votes] & CLASS_MASK
    code[votes] += change.classes[classes] - classes
    trees = list(split_trees(code.astype(np.uint32)))
    # A query-sampled tree corrects those before it; a drifting model's last trees are its truest.
    return trees[::-1] if job.drift else trees


def _fair_shares(offers: Sequence[Trees], room: int) -> list[Trees]:
    """After one tree each, whichever model has the fewest bytes adds its next, while any fits."""
    chosen = [trees[:1] for trees in offers]
    spent = {at: trees[0].nbytes for at, trees in enumerate(offers)}
    while spent and sum(map(len, chosen)) < _MOST_TREES:
        at = min(spent, key=spent.__getitem__)
        tree = next(iter(offers[at][len(chosen[at]) :]), None)
        if tree is None or tree.nbytes > room:
            del spent[at]
            continue
        chosen[at].append(tree)
        spent[at] += tree.nbytes
        room -= tree.nbytes
    return chosen


def _equal_votes(chosen: Sequence[Trees], classes: int) -> list[Trees]:
    """Scale the votes so that every model's trees can add the same amount to a class."""
    reaches = [[max(1, int(tree[_REACH])) for tree in trees] for trees in chosen]
    each = min(
        max(map(sum, reaches)),
        (MOST_REACH - 1) // len(chosen),
        *(_MOST_WEIGHT * sum(own) // max(own) for own in reaches),
    )
    return [
        [_scaled(tree, each, sum(own), classes) for tree in trees]
        for trees, own in zip(chosen, reaches, strict=True)
    ]


def _scaled(tree: np.ndarray, times: int, over: int, classes: int) -> np.ndarray:
    words, votes = tree.astype(np.int64), splits_and_votes(tree, classes)[1]
    weights = words[votes] >> HIGH_SHIFT
    words[votes] += (weights * times // over - weights) << HIGH_SHIFT
    words[_REACH] = words[_REACH] * times // over
    return words.astype(np.uint32)
