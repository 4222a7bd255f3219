"""The parties' records as one table, read in a batch of memory for each party."""

import struct
from array import array

from micropython import const

from smidgen.sealed.party import Party
from smidgen_shared.channel import NO_LABEL

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_MISSING = b"\x00\x00\xc0\x7f"


def records(parties: "list[Party]", joined: bool) -> "Iterator[list[Party]]":
    """For each record, the parties that hold it: joined by id, or one party after another."""
    for group in [parties] if joined else [[party] for party in parties]:
        for party in group:
            party.rewind()
        while ids := [party.id for party in group if party.record]:
            current = min(ids)
            holders = [party for party in group if party.id == current]
            yield holders
            for party in holders:
                party.advance()
                if joined and party.record and party.id <= current:
                    raise ValueError("ids out of order")


def row_of(holders: "list[Party]", features: int) -> "tuple[Any, int | None, float]":
    """A record's row, label and cost. What no party holds is missing."""
    values, label, cost = bytearray(_MISSING * features), None, 1.0
    for party in holders:
        record, at = party.record, party.id_bytes
        if party.labels and record[at] != NO_LABEL:
            label, cost = struct.unpack_from("<Bf", record, at)
        for feature in party.columns:
            values[4 * feature : 4 * feature + 4] = record[at + 5 : at + 9]
            at += 4
    return array("f", values), label, cost
