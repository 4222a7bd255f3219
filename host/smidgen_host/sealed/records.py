"""A party's table, as the records that it sends to the board."""

from dataclasses import dataclass

import numpy as np

from smidgen_host.board.records import side_by_side
from smidgen_host.errors import UserError
from smidgen_host.sealed.keys import PartyKey
from smidgen_host.sealed.terms import Terms
from smidgen_host.tables import Matrix, Table
from smidgen_shared.channel import NO_LABEL

_NUMBER, _TEXT = b"\x01", b"\x02"


@dataclass(frozen=True)
class Records:
    order: np.ndarray  # the table's rows, as they are sent
    ids: np.ndarray  # rows x bytes
    labels: np.ndarray
    costs: np.ndarray
    values: Matrix
    spellings: dict[bytes, str]

    def batch(self, start: int, count: int) -> bytes:
        rows = self.order[start : start + count]
        if not len(rows):
            return b""
        return side_by_side(self.ids[rows], self.labels[rows], self.costs[rows], self.values[rows])

    def name(self, encoded: bytes) -> str:
        """An id as this party's table spells it, if it holds it."""
        if encoded in self.spellings:
            return self.spellings[encoded]
        if encoded.startswith(_NUMBER):
            return str(int.from_bytes(encoded[1:9]))
        return encoded[1:].rstrip(b"\0").decode(errors="replace")


def read_records(table: Table, key: PartyKey) -> Records:
    terms, own = key.terms, key.terms.parties[key.number]
    codes, names = _ids(table, terms)
    encoded = [_encode(name, terms.id_bytes) for name in names]
    ids = np.frombuffer(b"".join(encoded), np.uint8).reshape(len(names), -1)[codes]
    order = np.arange(len(table))
    if terms.joined:
        order = np.lexsort(ids.T[::-1])
        repeats = np.flatnonzero((ids[order[1:]] == ids[order[:-1]]).all(axis=1))
        if len(repeats):
            row = int(order[repeats[0] + 1])
            raise UserError(f"{table.where(row)}: the id {names[codes[row]]!r} appears twice.")
    labels, costs = np.full(len(table), NO_LABEL, np.uint8), np.ones(len(table), "<f4")
    if own.labels:
        labels, costs = _outcomes(table, terms, costs)
    columns = [terms.names.columns[at] for at in own.columns]
    values = table.matrix(columns) if columns else np.empty((len(table), 0), np.float32)
    return Records(order, ids, labels, costs, values, dict(zip(encoded, names, strict=True)))


def _ids(table: Table, terms: Terms) -> tuple[np.ndarray, list[str]]:
    if not terms.id:
        return np.arange(len(table)), [str(row + 1) for row in range(len(table))]
    codes, names = table.labels(terms.id)
    if codes.min() < 0:
        raise UserError(f"{table.where(int(codes.argmin()))}: the id is empty.")
    return codes, names


def _encode(name: str, size: int) -> bytes:
    """Bytes that sort whole numbers by value, and after them text without regard to case."""
    digits = name.removesuffix(".0")
    if digits.isascii() and digits.isdigit() and int(digits) < 1 << 64:
        return (_NUMBER + int(digits).to_bytes(8)).ljust(size, b"\0")
    encoded = _TEXT + name.casefold().encode()
    if len(encoded) > size:
        raise UserError(f"The id {name!r} needs id_bytes = {len(encoded)} or more in the terms.")
    return encoded.ljust(size, b"\0")


def _outcomes(table: Table, terms: Terms, costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows with no label are scored, but not learned from."""
    assert terms.label
    classes = terms.names.classes
    codes, found = table.labels(terms.label, classes)
    if len(found) > len(classes):
        row = int(np.argmax(codes >= len(classes)))
        raise UserError(f"{table.where(row)}: {found[codes[row]]!r} is not one of the classes.")
    if terms.cost:
        costs = np.where(codes < 0, costs, table.numbers(terms.cost))
    wrong = np.flatnonzero(~(np.isfinite(costs) & (costs >= 0)))
    if len(wrong):
        raise UserError(f"{table.where(int(wrong[0]))}: the cost must be finite, and zero or more.")
    return np.where(codes < 0, NO_LABEL, codes).astype(np.uint8), costs
