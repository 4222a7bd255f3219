"""Commands to the agent, carried on through resets of the board."""

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from smidgen_host.board.lines import Line
from smidgen_host.board.link import Link
from smidgen_host.board.progress import Say, announce
from smidgen_host.errors import BoardError, BoardFull, BoardLost
from smidgen_shared import commands

Result = TypeVar("Result")

# Time on the line for each byte of payload: frames, escapes, answers and 5 ms of USB latency.
_LINE_OVERHEAD = 1.35


class Session:
    def __init__(self, line: Line, say: Say, restarts: int) -> None:
        self.link = Link(line)
        self._say, self._restarts = say, restarts
        self._running = self._in_step = self._used = False
        self._remake: Callable[[], object] | None = None  # what gave the board its model
        self._model_lost = False

    def run(self, action: Callable[[], Result]) -> Result:
        """Do `action`, from its start again if the board resets."""
        restarts_left = self._restarts
        while True:
            try:
                if not self._running:
                    self._start()
                return action()
            except BoardLost as error:
                self._running = False
                if not restarts_left:
                    raise BoardLost(
                        f"{error} Check its cable and power, and that it starts no watchdog."
                    ) from error
                restarts_left -= 1
                self._say(f"{error} Starting again.")

    def make_model(self, action: Callable[[], Result]) -> Result:
        """Do what gives the board a model, and remember how, in case a reset takes it away."""
        self._remake = None
        try:
            result = self.run(action)
        except BoardFull:
            if not self._used:
                raise
            # Earlier models have left the heap in pieces, and their code in memory.
            self._running = False
            result = self.run(action)
        finally:
            self._used = True
        self._remake, self._model_lost = action, False
        return result

    def use_model(self, action: Callable[[], Result]) -> Result:
        if (remake := self._remake) is None:
            raise BoardError("The board has no model yet. Train, put or load one first.")

        def with_model() -> Result:
            if self._model_lost:
                remake()
                self._model_lost = False
            return action()

        return self.run(with_model)

    @contextmanager
    def command(self, command: int, arguments: bytes = b"") -> Iterator[Link]:
        """The agent ends each command by repeating its code."""
        if not self._in_step:  # an error or Ctrl-C cut the last one short
            self.link.reset()
        self._in_step = False
        self.link.write(bytes([command]) + arguments)
        yield self.link
        if self.link.read(1)[0] != command:
            raise BoardError("The board gave an unexpected answer. Run `smidgen flash`.")
        self._in_step = True

    def greet(self) -> int:
        """Return the board's free heap."""
        with self.command(commands.HELLO) as link:
            protocol, free = struct.unpack("<II", link.read(8))
        if protocol != commands.PROTOCOL:
            raise BoardError("The board has another version of Smidgen. Run `smidgen flash`.")
        return free

    def expect(self, work: str, size: int) -> None:
        announce(self._say, work, size * _LINE_OVERHEAD / self.link.line.bytes_per_second)

    def _start(self) -> None:
        self._in_step = self._used = False
        self._model_lost = True
        self.link.line.start()
        self.greet()
        self._running = True
