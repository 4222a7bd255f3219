"""The agent's commands other than `fit`. Loaded only while one is under way."""

import gc
import struct

from micropython import const

from smidgen import load
from smidgen.agent.link import Link
from smidgen.agent.source import LinkSource
from smidgen_shared import commands
from smidgen_shared.buffers import new_buffer

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_CHUNK_BYTES = const(256)


def answer(agent: "Any", link: Link, command: int) -> None:
    if command == commands.HELLO:
        gc.collect()
        link.write(struct.pack("<II", commands.PROTOCOL, gc.mem_free()))
    elif command == commands.LOAD:
        agent.model = None
        agent.model = load(_path(link))
    elif command == commands.GET_FILE:
        _send_file(link, _path(link))
    elif command == commands.PUT_MODEL:
        _receive_model(link, _path(link))
    elif agent.model is None:
        raise ValueError("the board has no model yet")
    elif command == commands.PREDICT:
        _predict(link, agent.model)
    elif command == commands.GET_MODEL:
        from smidgen.writing import write

        write(agent.model, link.write)
    elif command == commands.SAVE:
        agent.model.save(_path(link))
    elif command == commands.LEARN and hasattr(agent.model, "fit"):
        _learn(link, agent.model)
    elif command == commands.LEARN or command == commands.FIT:
        raise ValueError("the board's model only predicts")
    else:
        raise ValueError("unknown command")


def _path(link: Link) -> str:
    return str(link.read(link.unpack("<B")[0]), "utf-8")


def _learn(link: Link, model: "Any") -> None:
    source = LinkSource(link, model)
    for _ in range(link.unpack("<I")[0]):
        label = source.read_outcome()
        model.reader.read(source.read_row())
        model.advance(label)


def _predict(link: Link, model: "Any") -> None:
    rows = link.unpack("<I")[0]
    if not model.ready:
        raise ValueError("the model is still warming up")
    job = model.job
    values, item_bytes = job.channels or job.features, 2 if job.input == "h" else 4
    row = new_buffer(item_bytes, values)
    for _ in range(rows):
        if job.window:  # each arrives whole, as a recording of its own
            model.gap()
            for _ in range(job.window - 1):
                link.readinto(row, item_bytes * values)
                model.predict(row)
        link.readinto(row, item_bytes * values)
        link.write(struct.pack("<Bi", model.predict(row), model.score(row)))


def _send_file(link: Link, path: str) -> None:
    from smidgen.spare import locate

    try:
        path = locate(path)[0]
    except ValueError:
        pass  # not a model, or a damaged one: the host judges that
    with open(path, "rb") as file:
        size = file.seek(0, 2)
        file.seek(0)
        link.write(struct.pack("<I", size))
        for at in range(0, size, _CHUNK_BYTES):
            link.write(file.read(min(_CHUNK_BYTES, size - at)))


def _receive_model(link: Link, path: str) -> None:
    from smidgen.spare import replace

    def fill(put: "Callable[[Any], Any]") -> None:
        size = link.unpack("<I")[0]
        for at in range(0, size, _CHUNK_BYTES):
            put(link.read(min(_CHUNK_BYTES, size - at)))

    replace(path, fill)
