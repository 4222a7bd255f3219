"""Models as .smg files."""

import io
import os
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from smidgen_host.errors import UserError
from smidgen_host.files import write_whole
from smidgen_host.names import TAG, Names
from smidgen_host.reference.model import Model
from smidgen_host.tables.columns import Matrix
from smidgen_host.windows import Windows
from smidgen_shared import container
from smidgen_shared.layout import layout
from smidgen_shared.sections import read_job, read_sections
from smidgen_shared.spec import pack


class SavedModel(Model):
    """A model with the names of its columns and classes, where it has them."""

    def __init__(self, model: Model, names: Names | None = None) -> None:
        super().__init__(model.job, model.sections)
        self.names = names

    def answers(self, features: Matrix) -> tuple[np.ndarray, np.ndarray]:
        """A model with a window also takes raw samples, and answers for each window."""
        job = self.job
        if job.window and features.shape[1] == job.channels:
            features = Windows.cut(features, job.window, job.step).features()
        return super().answers(features)

    def to_bytes(self) -> bytes:
        return encode(self, self.names)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_whole(path, self.to_bytes())


def encode(model: Model, names: Names | None = None) -> bytes:
    """Without names, these are the very bytes that a board saves."""
    parts = {"SPEC": pack(model.job).tobytes()}
    parts |= {tag: model.sections[tag].tobytes() for tag, _, _ in layout(model.job, True)}
    if names:
        parts[TAG] = names.encode()
    file = io.BytesIO()
    container.write(file.write, [(tag, data, len(data)) for tag, data in parts.items()])
    return file.getvalue()


def decode(data: bytes) -> SavedModel:
    return _read(io.BytesIO(data))


def load(path: str | os.PathLike[str]) -> SavedModel:
    """Open a .smg file. `predict` and `score` then take a matrix and answer as the board does."""
    try:
        with Path(path).open("rb") as file:
            return _read(file)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise UserError(f"{path}: {error}.") from error


def _read(file: BinaryIO) -> SavedModel:
    places = container.index(file)
    job = read_job(file, places)
    memory: dict[str, Any] = {}
    read_sections(file, places, job, True, memory)
    sections = {tag: np.frombuffer(memory[tag], f"<u{size}") for tag, size, _ in layout(job, True)}
    names = None
    if TAG in places:
        file.seek(places[TAG][0])
        names = Names.decode(file.read(places[TAG][1]), job)
    return SavedModel(Model(job, sections), names)
