"""Whether models can be merged, and how each one's inputs and classes line up with the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from smidgen_host.errors import UserError
from smidgen_host.model_file import SavedModel
from smidgen_host.names import Names
from smidgen_host.tables.columns import Column
from smidgen_host.tables.spelling import key_of

_SHARED_SETTINGS = {
    "features": "number of inputs",
    "classes": "number of classes",
    "window": "window",
    "step": "window step",
}


@dataclass(frozen=True)
class Renumbering:
    """The merged model's number for each feature, class and category code of one model."""

    features: np.ndarray
    classes: np.ndarray
    codes: dict[int, np.ndarray]  # by the model's own feature, where they change

    @property
    def alters_rows(self) -> bool:
        return bool(self.codes) or bool((np.diff(self.features) < 0).any())


def check_mergeable(models: Mapping[str, SavedModel]) -> None:
    (first_name, first), *_ = models.items()
    for name, model in models.items():
        job = model.job
        if job.false_alarms:
            raise UserError(
                f"{name} is a detector, whose threshold holds only for its own members on its own "
                "board's rows. Keep a detector for each board, or train one on all their rows."
            )
        if job.learner not in ("tree", "stump"):
            raise UserError(
                f"{name} uses the {job.learner} learner, whose votes depend on its own board's "
                "bins. Only trees and stumps can be merged: train with --learner tree."
            )
        for setting, meaning in _SHARED_SETTINGS.items():
            if getattr(job, setting) != getattr(first.job, setting):
                raise _disagreement(first_name, name, f"the {meaning}")
        if bool(model.names) != bool(first.names):
            named, bare = (name, first_name) if model.names else (first_name, name)
            raise UserError(
                f"{named} names its columns and classes but {bare} does not, so they cannot be "
                "matched. Merge models that all have names, or that all have none."
            )
        if not model.names and job.categorical != first.job.categorical:
            raise _disagreement(first_name, name, "which inputs are categories")
        if job.window and _window_inputs(model) != _window_inputs(first):
            raise _disagreement(first_name, name, "the order, type or scale of their channels")


def line_up(models: Mapping[str, SavedModel]) -> tuple[Names | None, list[Renumbering]]:
    """Names follow the first model's order. Categories that only others know come after."""
    (first_name, first), *_ = models.items()
    named = {name: model.names for name, model in models.items() if model.names}
    unchanged = np.arange(first.job.features)
    if not first.names:
        return None, [Renumbering(unchanged, np.arange(first.job.classes), {})] * len(models)
    columns, renumberings = list(first.names.columns), []
    for name, names in named.items():
        pair = first_name, name
        places = _match(pair, "column", _titles(first.names), _titles(names))
        classes = _match(pair, "class", first.names.classes, names.classes)
        codes = {}
        for feature, (own, place) in enumerate(zip(names.columns, places, strict=True)):
            known = columns[place].categories
            if (own.categories is None) != (known is None):
                raise _disagreement(*pair, f"whether {own.name!r} holds numbers or categories")
            if own.categories and known is not None:
                known, found = _extend(known, own.categories)
                columns[place] = Column(columns[place].name, known)
                if (found != np.arange(len(found))).any():
                    codes[feature] = found
        renumberings.append(Renumbering(unchanged if first.job.window else places, classes, codes))
    return Names(tuple(columns), first.names.classes), renumberings


def _match(
    pair: tuple[str, str], kind: str, known: Sequence[str], own: Sequence[str]
) -> np.ndarray:
    everything, places = _extend(known, own)
    if len(everything) > len(known):
        raise UserError(
            f"{pair[1]} has the {kind} {everything[len(known)]!r}, which {pair[0]} lacks. "
            "Train every board with the same columns and classes."
        )
    if len(set(places.tolist())) < len(own):
        raise _disagreement(*pair, f"the spelling of their {kind} names")
    return places


def _extend(known: Sequence[str], own: Sequence[str]) -> tuple[tuple[str, ...], np.ndarray]:
    """The known names followed by any new ones, and where each of `own` is among them."""
    names = list(known)
    exact = {name: at for at, name in enumerate(names)}
    loose = {key_of(name): at for at, name in enumerate(names)}
    for name in own:
        if loose.setdefault(key_of(name), len(names)) == len(names):
            names.append(name)
    return tuple(names), np.array([exact.get(name, loose[key_of(name)]) for name in own])


def _titles(names: Names) -> list[str]:
    return [column.name for column in names.columns]


def _window_inputs(model: SavedModel) -> tuple[object, ...]:
    order = [key_of(title) for title in _titles(model.names)] if model.names else None
    return order, model.job.input, model.sections.get("WIND", np.empty(0)).tobytes()


def _disagreement(first: str, second: str, subject: str) -> UserError:
    return UserError(f"{first} and {second} differ in {subject}. Train every board the same way.")
