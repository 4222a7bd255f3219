"""A file of rows in the board's own flash: written live, then read by `fit` or by the host."""

from array import array

from micropython import const

from smidgen.rows import EVERYTHING
from smidgen_shared.log_format import GAP, HEAD_BYTES, UNLABELLED, log_head, read_log_head

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_FLUSH_BYTES = const(4096)  # a power cut loses no more than this
_ENOENT = const(2)
_MOST_COST = 3.4e38


class Log:
    """Opens the log at `path` to add to it, or makes one if `features` is given.

    with smidgen.Log("walk.log", features=3, input="int16") as log:
        log.append(sample, label)
    model.fit(smidgen.Log("walk.log"))
    """

    def __init__(self, path: str, features: int = 0, input: str = "f", costs: bool = False) -> None:
        wanted = features, {"float32": "f", "int16": "h"}.get(input, input), bool(costs)
        head = b""
        try:
            with open(path, "rb") as file:
                head = file.read(HEAD_BYTES)
        except OSError as error:
            if error.args[0] != _ENOENT or not features:
                raise
        if features and not head:
            head = log_head(*wanted)
            with open(path, "wb") as file:
                file.write(head)
        found = read_log_head(head)
        if features and found != wanted:
            raise ValueError(f"{path} holds another kind of row: {found}")
        self.path, self._has_costs = path, found[2]
        self._row, self._cost = array(found[1], range(found[0])), array("f", (1,))
        self._view, self._label = memoryview(self._row), bytearray(1)
        self._row_bytes = found[0] * (4 if found[1] == "f" else 2)
        self._record_bytes = 1 + 4 * found[2] + self._row_bytes
        self._file: Any = None
        self._unflushed = 0

    def append(self, row: "Any", label: "int | None" = None, cost: float = 1) -> None:
        """Add a row. Only the first call allocates, to open the file."""
        if label is not None and not 0 <= label < 64:
            raise ValueError(f"a label must be None or from 0 to 63, not {label}")
        if not self._has_costs and cost != 1:
            raise ValueError("this log keeps no costs: make it with costs=True")
        if not 0 <= cost <= _MOST_COST:
            raise ValueError("a cost must be a finite number, zero or more")
        try:
            self._view[EVERYTHING] = row
        except Exception:
            raise ValueError(f"a row must be an array of {len(self._row)} values, as in the log")
        if not self._file:
            self._open()
        self._cost[0] = cost
        self._write(UNLABELLED if label is None else int(label))

    def gap(self) -> None:
        """End a recording, so that no window spans it and the next. Reopening does this too."""
        if self._file:
            self._write(GAP)

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None

    def __enter__(self) -> "Log":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> "Any":
        """(row, label, cost), and None for each gap. Each row is a new array."""
        if self._file:
            self._file.flush()
        label, cost, row = self._label, self._cost, self._row
        with open(self.path, "rb") as file:
            file.seek(HEAD_BYTES)
            while file.readinto(label):
                if self._has_costs:
                    file.readinto(cost)
                if file.readinto(row) != self._row_bytes:
                    return  # a record that a power cut tore
                kind = None if label[0] == UNLABELLED else label[0]
                yield None if kind == GAP else (row[:], kind, cost[0] if self._has_costs else 1)

    def _open(self) -> None:
        self._file = open(self.path, "r+b")  # noqa: SIM115
        records = (self._file.seek(0, 2) - HEAD_BYTES) // self._record_bytes
        self._file.seek(HEAD_BYTES + records * self._record_bytes)  # over any torn one
        if records:
            self.gap()

    def _write(self, label: int) -> None:
        file = self._file
        self._label[0] = label
        file.write(self._label)
        if self._has_costs:
            file.write(self._cost)
        file.write(self._row)
        self._unflushed += self._record_bytes
        if self._unflushed >= _FLUSH_BYTES:
            self._unflushed = 0
            file.flush()
