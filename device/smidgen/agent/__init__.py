"""The agent: lets a computer train and query a model over the serial line."""

import gc
import struct

from micropython import const

import smidgen
from smidgen.agent.link import Abandoned, Link
from smidgen.agent.source import LinkSource
from smidgen_shared import commands
from smidgen_shared.buffers import new_buffer

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any


def serve() -> None:
    """Obey the host until Ctrl-C."""
    link = Link()
    agent = _Agent(link)
    while True:
        try:
            agent.obey(link.read(1)[0])
        except Abandoned:
            pass
        except Exception as error:
            if isinstance(error, MemoryError):
                agent.model = None  # or there might be no room to say so
            link.fail(f"{type(error).__name__}: {error}")


class _Agent:
    def __init__(self, link: Link) -> None:
        self.link = link
        self.model: Any = None

    def obey(self, command: int) -> None:
        link = self.link
        if command == commands.HELLO:
            gc.collect()
            link.write(struct.pack("<II", commands.PROTOCOL, gc.mem_free()))
        elif command == commands.CREATE:
            self.model = None
            count = link.unpack("<H")[0]
            words = new_buffer(4, count)
            link.readinto(words, 4 * count)
            self.model = smidgen.create(words)
        elif command == commands.LOAD:
            self.model = None
            self.model = smidgen.load(self._path())
        elif command == commands.GET_FILE:
            from smidgen.agent.files import send_file

            smidgen.staged(send_file, link, self._path())
        elif command == commands.PUT_MODEL:
            from smidgen.agent.files import receive_model

            smidgen.staged(receive_model, link, self._path())
        elif self.model is None:
            raise ValueError("the board has no model yet")
        elif command in (commands.FIT, commands.LEARN) and not hasattr(self.model, "fit"):
            raise ValueError("the board's model only predicts")
        elif command == commands.FIT:
            # Freezing frees the buffers, which makes room for the code that writes the model.
            self.model = self.model.fit(LinkSource(link, self.model)).frozen()
        elif command == commands.LEARN:
            source = LinkSource(link, self.model)
            for _ in range(link.unpack("<I")[0]):
                label = source.read_outcome()
                self.model.reader.read(source.read_row())
                self.model.advance(label)
        elif command == commands.PREDICT:
            self._predict(link.unpack("<I")[0])
        elif command == commands.GET_MODEL:
            smidgen.staged(self._send_model)
        elif command == commands.SAVE:
            self.model.save(self._path())
        else:
            raise ValueError("unknown command")
        link.write(bytes((command,)))

    def _send_model(self) -> None:
        from smidgen.storage import write

        write(self.model, self.link.write)

    def _path(self) -> str:
        return str(self.link.read(self.link.unpack("<B")[0]), "utf-8")

    def _predict(self, rows: int) -> None:
        model = self.model
        if not model.ready:
            raise ValueError("the model is still warming up")
        source = LinkSource(self.link, model)
        for _ in range(rows):
            row = source.read_row()
            self.link.write(struct.pack("<Bi", model.predict(row), model.score(row)))
