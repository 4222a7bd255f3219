"""A board, or MicroPython's unix port, that trains and predicts on the host's behalf."""

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

import numpy as np

from smidgen_host.board import records
from smidgen_host.board.interpreter import Interpreter
from smidgen_host.board.lines import Line, ProcessLine, SerialLine
from smidgen_host.board.link import Link
from smidgen_host.errors import BoardError
from smidgen_host.model_file import SavedModel, decode
from smidgen_host.reference.model import Model
from smidgen_host.reference.rows import Rows, batches
from smidgen_host.reference.training import make_trainer, passes
from smidgen_host.tables.columns import Matrix
from smidgen_shared import commands
from smidgen_shared.job import Job
from smidgen_shared.spec import pack

Progress = Callable[[int, int], None]
"""Called with the work done so far, and all of it."""


def no_progress(done: int, total: int) -> None:
    pass


class Board:
    """`with Board("unix") as board:`, or with a serial port or pyserial URL."""

    def __init__(self, on: str | Interpreter | Line = "unix", heap: int | None = None) -> None:
        if on == "unix":
            on = Interpreter(heap=heap)
        if isinstance(on, Interpreter):
            on = ProcessLine(on)
        self._line = SerialLine(on) if isinstance(on, str) else on
        self.job: Job | None = None
        try:
            self._link = Link(self._line)
            self.free_bytes()
        except BaseException:
            self._line.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._line.close()

    @property
    def wire_bytes(self) -> int:
        return self._link.wire_bytes

    def free_bytes(self) -> int:
        with self._command(commands.HELLO) as link:
            protocol, free = struct.unpack("<II", link.read(8))
        if protocol != commands.PROTOCOL:
            raise BoardError("The board has another version of Smidgen. Run `smidgen flash`.")
        return free

    def fit(
        self, job: Job, rows: Rows, shortcut: bool = True, progress: Progress = no_progress
    ) -> Model:
        """Train on the board, and return what the NumPy reference made of the same rows.

        The shortcut sends only the rows that will end each pass in the reservoir.
        """
        self._create(job)
        reference = make_trainer(job, rows)
        with self._command(commands.FIT) as link:
            for done, needed in enumerate(reference.fit(), 1):
                if shortcut:
                    link.write(records.shortcut_pass(job, needed))
                else:
                    for piece in records.whole_pass(job, rows):
                        link.write(piece)
                progress(done, passes(job))
        return reference.model

    def learn(self, job: Job, rows: Rows) -> None:
        """Train on the board as if the rows came from its own sensor, each seen once."""
        self._create(job)
        with self._command(commands.LEARN, struct.pack("<I", len(rows))) as link:
            for piece in records.live_rows(job, rows):
                link.write(piece)

    def answers(
        self, features: Matrix, progress: Progress = no_progress
    ) -> tuple[np.ndarray, np.ndarray]:
        """The board's `predict` and `score` for each row."""
        job = self.job or self.model().job
        rows = features.shape[0]
        with self._command(commands.PREDICT, struct.pack("<I", rows)) as link:
            for start, values in batches(features):
                for at in range(0, len(values), 256):
                    link.write(records.row_values(job, values[at : at + 256]).tobytes())
                    progress(start + min(at + 256, len(values)), rows)
            answers = np.frombuffer(link.read(5 * rows), [("class", "u1"), ("score", "<i4")])
        return answers["class"].astype(np.int32), answers["score"].astype(np.int32)

    def model_bytes(self) -> bytes:
        """The model in the board's memory, as the board would save it."""
        with self._command(commands.GET_MODEL) as link:
            head = link.read(8)
            return head + link.read(struct.unpack("<I", head[4:])[0] - 8)

    def model(self) -> SavedModel:
        return decode(self.model_bytes())

    def save(self, path: str) -> None:
        """Save the board's model in the board's own file system."""
        self._file_command(commands.SAVE, path)

    def load(self, path: str) -> None:
        """Make a model in the board's own file system the one that answers."""
        self.job = None
        self._file_command(commands.LOAD, path)

    def _file_command(self, command: int, path: str) -> None:
        name = path.encode()
        with self._command(command, bytes([len(name)]) + name):
            pass

    def _create(self, job: Job) -> None:
        words = pack(job)
        with self._command(commands.CREATE, struct.pack("<H", len(words)) + words.tobytes()):
            self.job = job

    @contextmanager
    def _command(self, command: int, arguments: bytes = b"") -> Iterator[Link]:
        """The agent ends each command by repeating its code."""
        self._link.write(bytes([command]) + arguments)
        try:
            yield self._link
        except BoardError:
            raise
        except Exception:
            self._link.reset()
            raise
        if self._link.read(1)[0] != command:
            raise BoardError("The board gave an unexpected answer. Run `smidgen flash`.")
