"""The agent's commands, one function each. See docs/protocol.md."""

import errno
import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from smidgen_host.board import records
from smidgen_host.board.link import PATIENCE, Link
from smidgen_host.board.progress import Progress
from smidgen_host.board.session import Session
from smidgen_host.errors import BoardError, UserError
from smidgen_host.reference.model import Model
from smidgen_host.reference.rows import Rows, batches
from smidgen_host.reference.training import make_trainer, passes
from smidgen_host.tables.columns import Matrix
from smidgen_shared import commands
from smidgen_shared.job import Job
from smidgen_shared.plan import schedule
from smidgen_shared.spec import pack

_SLOWEST_CELLS_PER_SECOND = 10_000  # far below what bytecode on a slow chip should manage
_PREDICT_ROWS = 256
_CHUNK_BYTES = 4096
_MOST_PATH_BYTES = 255


def fit(session: Session, job: Job, rows: Rows, shortcut: bool, progress: Progress) -> Model:
    _create(session, job)
    sent = min(len(rows), job.sample + 1) if shortcut else len(rows)
    session.expect("Training", passes(job) * sent * records.record_bytes(job, rows, shortcut))
    reference = make_trainer(job, rows)
    with session.command(commands.FIT) as link:
        for done, needed in enumerate(reference.fit(), 1):
            if shortcut:
                link.write(records.shortcut_pass(job, needed))
            else:
                for piece in records.whole_pass(job, rows):
                    link.write(piece)
            progress(done, passes(job))
    return reference.model


def learn(session: Session, job: Job, rows: Rows) -> None:
    _create(session, job)
    session.expect("Learning", len(rows) * records.record_bytes(job, rows, False))
    with session.command(commands.LEARN, struct.pack("<I", len(rows))) as link:
        for piece in records.live_rows(job, rows):
            link.write(piece)


def answers(
    session: Session, job: Job, features: Matrix, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    rows, width = features.shape
    wanted = job.window * job.channels or job.features
    if width != wanted:
        raise UserError(f"The model takes {wanted} features, not {width}.")
    shape = np.dtype([("class", "u1"), ("score", "<i4")])
    session.expect("Predicting", rows * (width * np.dtype(job.input).itemsize + shape.itemsize))
    with session.command(commands.PREDICT, struct.pack("<I", rows)) as link:
        for start, values in batches(features):
            for at in range(0, len(values), _PREDICT_ROWS):
                batch = records.row_values(job, values[at : at + _PREDICT_ROWS], samples=True)
                link.write(batch.tobytes())
                progress(start + min(at + _PREDICT_ROWS, len(values)), rows)
        found = np.frombuffer(link.read(shape.itemsize * rows), shape)
    return found["class"].astype(np.int32), found["score"].astype(np.int32)


def model_bytes(session: Session) -> bytes:
    with session.command(commands.GET_MODEL) as link:
        head = link.read(8)
        return head + link.read(struct.unpack("<I", head[4:])[0] - 8)


def save(session: Session, path: str) -> None:
    with _file_command(session, commands.SAVE, path):
        pass


def load(session: Session, path: str) -> None:
    with _file_command(session, commands.LOAD, path):
        pass


def put_model(session: Session, path: str, data: bytes, progress: Progress) -> None:
    session.expect("Copying", len(data))
    with _file_command(session, commands.PUT_MODEL, path) as link:
        link.write(struct.pack("<I", len(data)))
        for at in range(0, len(data), _CHUNK_BYTES):
            link.write(data[at : at + _CHUNK_BYTES])
            progress(min(at + _CHUNK_BYTES, len(data)), len(data))


def get_file(session: Session, path: str, progress: Progress) -> bytes:
    data = bytearray()
    with _file_command(session, commands.GET_FILE, path) as link:
        (size,) = struct.unpack("<I", link.read(4))
        session.expect("Copying", size)
        while len(data) < size:
            data += link.read(min(_CHUNK_BYTES, size - len(data)))
            progress(len(data), size)
    return bytes(data)


def _create(session: Session, job: Job) -> None:
    # The board is silent while it fits a member.
    calls, work = schedule(job, job.rows_per_round, False)
    session.link.patience = PATIENCE + calls * work / _SLOWEST_CELLS_PER_SECOND
    words = pack(job)
    with session.command(commands.CREATE, struct.pack("<H", len(words)) + words.tobytes()):
        pass


@contextmanager
def _file_command(session: Session, command: int, path: str) -> Iterator[Link]:
    name = os.fsencode(path)
    if not 0 < len(name) <= _MOST_PATH_BYTES:
        raise UserError(f"A path on the board takes 1 to {_MOST_PATH_BYTES} bytes.")
    try:
        with session.command(command, bytes([len(name)]) + name) as link:
            yield link
    except BoardError as error:
        if type(error) is not BoardError:
            raise
        raise BoardError(f"{path} on the board: {_in_words(str(error))}.") from error


def _in_words(complaint: str) -> str:
    """MicroPython gives an error's number, and at best its symbol."""
    if found := re.fullmatch(r"OSError: (?:\[Errno )?(\d+)(?:\] \w+)?", complaint):
        code = int(found[1])
        return os.strerror(code) if code <= errno.ERANGE else complaint  # the rest vary by system
    return complaint.removeprefix("OSError: ").rstrip(".?")
