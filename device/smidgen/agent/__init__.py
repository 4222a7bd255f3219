"""The agent: lets a computer train and query a model over the serial line."""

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
    starved = False
    while True:
        try:
            agent.obey(link.read(1)[0])
            starved = False
        except Abandoned:
            pass
        except Exception as error:
            if isinstance(error, MemoryError):
                if starved and not link.heard:
                    raise  # there is not even room to say so
                starved, link.heard, agent.model = True, False, None
            link.fail(f"{type(error).__name__}: {error}")


class _Agent:
    """Only the commands that train stay loaded, because training needs the memory most."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.model: Any = None

    def obey(self, command: int) -> None:
        link = self.link
        if command == commands.CREATE:
            self.model = None
            count = link.unpack("<H")[0]
            words = new_buffer(4, count)
            link.readinto(words, 4 * count)
            self.model = smidgen.create(words)
        elif command == commands.FIT and hasattr(self.model, "fit"):
            # Freezing frees the buffers, which makes room for the code that writes the model.
            self.model = self.model.fit(LinkSource(link, self.model)).frozen()
        else:
            smidgen.staged(self._delegate, command)
        link.write(bytes((command,)))

    def _delegate(self, command: int) -> None:
        from smidgen.agent.requests import answer

        answer(self, self.link, command)
