"""Saving and loading models on the board."""

import os

from micropython import const

from smidgen import release
from smidgen.model import Model
from smidgen_shared import container
from smidgen_shared.layout import layout
from smidgen_shared.spec import choose, pack

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, BinaryIO


def load(path: str, learn: bool = False, drift: bool = False, input: "str | None" = None) -> Model:
    """Read a model. It only predicts, in little memory, unless asked to `learn` or `drift`.

    `learn` goes on where the saved model left off. `drift` also keeps replacing the oldest
    member. `input` changes the type of row that the model takes.
    """
    from smidgen_shared.sections import read_job, read_sections

    with open(path, "rb") as file:
        places = container.index(file)
        job = read_job(file, places)
        if input:
            choose(job, "input", input)
        job.drift |= bool(drift)
        learning = learn or drift
        memory = {}
        model = None
        if learning:
            from smidgen.training import make_trainer

            model = make_trainer(job)
            memory = model.memory
        read_sections(file, places, job, learning, memory)
        if model:
            model.job.trained = job.trained
            model.resume()
        else:
            model = Model(job, memory)
        if "TREE" in places:
            model.ensemble.restore(places["TREE"][1] // 4)
        model.ready = True
        model.origin = (path, _checksum(file))
    release()
    return model


def write(model: Model, put: "Callable[[Any], Any]") -> None:
    """Pass a model's file to `put` in pieces."""
    if not model.ready:
        raise ValueError("the model is still warming up, so there is nothing to save")
    spec = pack(model.job)
    sections = [("SPEC", spec, 4 * len(spec))]
    unloaded = _unloaded(model)
    for tag, item_bytes, count in layout(model.job, True):
        if tag in model.memory:
            count = count or model.ensemble.used
            sections.append((tag, memoryview(model.memory[tag])[:count], count * item_bytes))
        elif tag in unloaded:
            sections.append(unloaded.pop(tag))
        else:
            raise ValueError("the model's own file has changed: load it with learn=True to save it")
    container.write(put, sections + [unloaded[tag] for tag in sorted(unloaded)])


def save(model: Model, path: str) -> None:
    draft = path + ".new"
    with open(draft, "w+b") as file:
        write(model, file.write)
        checksum = _checksum(file)
    os.rename(draft, path)
    model.origin = model.origin and (path, checksum)


def _unloaded(model: Model) -> "dict[str, tuple[str, bytes, int]]":
    """Sections that stayed in the model's file to save memory, such as the names of columns."""
    sections = {}
    if model.origin:
        try:
            with open(model.origin[0], "rb") as file:
                if _checksum(file) == model.origin[1]:
                    for tag, (offset, size) in container.index(file).items():
                        if tag != "SPEC" and tag not in model.memory:
                            file.seek(offset)
                            sections[tag] = (tag, file.read(size), size)
        except OSError:
            pass  # deleted since
    return sections


def _checksum(file: "BinaryIO") -> bytes:
    file.seek(-4, 2)
    return file.read(4)
