"""A board, or MicroPython's unix port, that trains and predicts on the host's behalf."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from smidgen_host import model_file
from smidgen_host.board import transfers
from smidgen_host.board.arrays import as_features, as_problem
from smidgen_host.board.interpreter import Interpreter
from smidgen_host.board.lines import Line, ProcessLine, SerialLine
from smidgen_host.board.progress import Progress, Say, no_progress, to_stderr
from smidgen_host.board.repl import Repl
from smidgen_host.board.session import Session
from smidgen_host.errors import BoardError, UserError
from smidgen_host.model_file import SavedModel, decode, encode
from smidgen_host.names import Names
from smidgen_host.problem import DETECTORS
from smidgen_host.reference.model import Model
from smidgen_host.reference.rows import Rows
from smidgen_host.tables.columns import Matrix
from smidgen_host.windows import Windows
from smidgen_shared.job import Job

if TYPE_CHECKING:
    from smidgen_host.board.flashing import Installation

Result = TypeVar("Result")


class Board:
    """`on` is a serial port, a pyserial URL, "auto" for the only board on USB, or "unix".

        Board.flash("/dev/ttyUSB0")
        with Board("/dev/ttyUSB0") as board:
            model = board.train(X, y, cost=price, ram=24_000)
            board.predict(X)
            board.put(model, "pump.smg")

    Work that a reset interrupts starts again, up to `restarts` times. `say` hears of that, and
    of how long a transfer will take.
    """

    def __init__(
        self,
        on: str | Interpreter | Line = "unix",
        heap: int | None = None,
        *,
        say: Say = to_stderr,
        restarts: int = 3,
    ) -> None:
        if on == "unix":
            on = Interpreter(heap=heap)
        if isinstance(on, Interpreter):
            on = ProcessLine(on)
        self._line = SerialLine(Repl(on)) if isinstance(on, str) else on
        self._session = Session(self._line, say, restarts)
        self.job: Job | None = None
        self._labels: np.ndarray | None = None
        self._names: Names | None = None
        try:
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

    @staticmethod
    def flash(port: str = "auto", *, native: bool = True, say: Say = to_stderr) -> "Installation":
        """Install Smidgen on a board and check it. Call this before opening the board."""
        from smidgen_host.board.flashing import flash

        return flash(port, native, say)

    @property
    def wire_bytes(self) -> int:
        return self._session.link.wire_bytes

    def free_bytes(self) -> int:
        return self._session.run(self._session.greet)

    def train(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        cost: ArrayLike = 1,
        *,
        method: str | None = None,
        ram: int = 32768,
        **options: Any,
    ) -> SavedModel:
        """Train on the board, and return its model once NumPy has made the same one.

        `cost` is the price of getting each row wrong. `options` are those of `smidgen.Costing`.
        Without `y` it trains a detector, on rows that are taken to be normal.
        """
        if options.get("window"):
            raise UserError("To train on windows of samples, use `smidgen train --window`.")
        problem, labels = as_problem(X, y, cost)
        method = method or ("anomaly" if y is None else "costing")
        if y is not None and method in DETECTORS:
            raise UserError("A detector learns from normal rows alone: leave out y.")
        reference = self.fit(problem.job(method, ram, **options), problem.rows)
        if self.model_bytes() != encode(reference):
            raise BoardError("The board's model differs from NumPy's. Run `smidgen flash`.")
        self._labels, self._names = labels, problem.names
        return SavedModel(reference, problem.names)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The board's answers: labels from `y` after `train`, and otherwise class numbers."""
        numbers = self.answers(as_features(X, self._names))[0]
        return numbers if self._labels is None else self._labels[numbers]

    def score(self, X: ArrayLike) -> np.ndarray:
        return self.answers(as_features(X, self._names))[1]

    def put(
        self,
        model: SavedModel | str | os.PathLike[str],
        path: str = "model.smg",
        progress: Progress = no_progress,
    ) -> None:
        """Store a model, or a model's file, on the board and make it the one that answers."""
        saved = model if isinstance(model, SavedModel) else model_file.load(model)
        _refuse_program(path)
        data = saved.to_bytes()
        self._session.run(lambda: transfers.put_model(self._session, path, data, progress))
        self.load(path)
        self.job, self._names = saved.job, saved.names

    def get(self, path: str = "model.smg") -> SavedModel:
        """A model from the board's file system."""
        return checked_model(self.read_file(path), path)

    def read_file(self, path: str, progress: Progress = no_progress) -> bytes:
        """Any file from the board's file system."""
        return self._session.run(lambda: transfers.get_file(self._session, path, progress))

    def fit(
        self, job: Job, rows: Rows, shortcut: bool = True, progress: Progress = no_progress
    ) -> Model:
        """Train on the board, and return what the NumPy reference made of the same rows.

        The shortcut sends only the rows that will end each pass in the reservoir.
        """
        return self._make(job, lambda: transfers.fit(self._session, job, rows, shortcut, progress))

    def learn(self, job: Job, rows: Rows) -> None:
        """Train on the board as if the rows came from its own sensor, each seen once."""
        self._make(job, lambda: transfers.learn(self._session, job, rows))

    def answers(
        self, features: Matrix, progress: Progress = no_progress
    ) -> tuple[np.ndarray, np.ndarray]:
        """The board's `predict` and `score` for each row, or each window of samples."""
        job = self.job = self.job or self.model().job
        if job.window and features.shape[1] == job.channels:
            features = Windows.cut(features, job.window, job.step)
        return self._session.use_model(
            lambda: transfers.answers(self._session, job, features, progress)
        )

    def model_bytes(self) -> bytes:
        """The model in the board's memory, as the board would save it."""
        return self._session.use_model(lambda: transfers.model_bytes(self._session))

    def model(self) -> SavedModel:
        return checked_model(self.model_bytes(), "The model")

    def save(self, path: str) -> None:
        """Save the board's model in the board's own file system."""
        _refuse_program(path)
        self._session.use_model(lambda: transfers.save(self._session, path))

    def load(self, path: str) -> None:
        """Make a model in the board's own file system the one that answers."""
        self._make(None, lambda: transfers.load(self._session, path))

    def _make(self, job: Job | None, action: Callable[[], Result]) -> Result:
        self.job, self._labels, self._names = job, None, None
        return self._session.make_model(action)


def checked_model(data: bytes, name: str) -> SavedModel:
    try:
        return decode(data)
    except ValueError as error:
        raise BoardError(f"{name} on the board: {error}.") from error


def _refuse_program(path: str) -> None:
    if path.lower().endswith((".py", ".mpy")):
        raise UserError(f"{path} names a program. Give the model a name that ends in .smg.")
