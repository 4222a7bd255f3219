"""Saving and loading models on the board."""

from micropython import const

from smidgen import create
from smidgen.model import Model
from smidgen.spare import locate, replace
from smidgen.writing import write
from smidgen_shared.spec import choose, pack

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from smidgen_shared.job import Job


def load(path: str, learn: bool, drift: bool, input: "str | None") -> Model:
    """See `smidgen.load`."""
    from smidgen_shared.sections import read_job, read_sections

    source, places = locate(path)
    with open(source, "rb") as file:
        job = read_job(file, places)
        if input:
            choose(job, "input", input)
        if drift and not job.drift:
            job.drift = 1
            job.ram += 2052 * bool(job.false_alarms)  # room for the next calibration
        learning = learn or drift
        memory = {}
        made = model = None
        if learning:
            made = create(pack(job))
            model = getattr(made, "inner", made)  # inside its window, if it has one
            memory = model.memory
        read_sections(file, places, job, learning, memory)
        if model:
            if "TREE" in places:
                _check_room(job, memory["TREE"], places["TREE"][1] // 4)
            model.job.trained, model.ready = job.trained, True
            model.resume()
        else:
            model = Model(job, memory)
        if "TREE" in places:
            model.ensemble.restore(places["TREE"][1] // 4)
        model.ready = True
        model.origin = (path, _checksum(file))
    return made or model


def _check_room(job: "Job", code: "Any", used: int) -> None:
    """Learning adds and drops trees unchecked, so each must be there and within its share."""
    at = trees = 0
    while at < used and code[at] * job.rounds <= len(code):
        at += code[at]
        trees += 1
    if at != used or trees != job.members():
        raise ValueError("damaged model: its trees do not fit its settings")


def save(model: Model, path: str) -> None:
    replace(path, lambda put: write(model, put))
    if model.origin:
        with open(path, "rb") as file:
            model.origin = (path, _checksum(file))


def unloaded_sections(model: Model) -> "dict[str, tuple[str, bytes, int]]":
    """Sections that stayed in the model's file to save memory, such as the names of columns."""
    sections = {}
    if model.origin:
        try:
            source, places = locate(model.origin[0])
            with open(source, "rb") as file:
                if _checksum(file) == model.origin[1]:
                    for tag, (offset, size) in places.items():
                        if tag != "SPEC" and tag not in model.memory:
                            file.seek(offset)
                            sections[tag] = (tag, file.read(size), size)
        except (OSError, ValueError):
            pass  # deleted or overwritten since
    return sections


def _checksum(file: "BinaryIO") -> bytes:
    file.seek(-4, 2)
    return file.read(4)
