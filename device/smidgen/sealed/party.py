"""A party as the board sees it: a connection through the relay, and a cursor over its records."""

import os
import struct
from binascii import unhexlify

from micropython import const

from smidgen.agent.link import Link
from smidgen.sealed import cipher
from smidgen_shared.channel import FIRST, NEXT, NONCE_BYTES, Channel, batch_records, record_bytes

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_SEALING_BYTES = const(32)  # padding and the tag


class Party:
    def __init__(self, link: Link, number: int, terms: "dict[str, Any]", id_bytes: int) -> None:
        self.link, self.number, self.id_bytes = link, number, id_bytes
        self.columns, self.alerts, self.labels = terms["columns"], terms["alerts"], terms["labels"]
        self._size = record_bytes(id_bytes, len(self.columns))
        self.record = self.id = self._batch = b""
        nonce = os.urandom(NONCE_BYTES)
        theirs = self._exchange(nonce)
        if len(theirs) != NONCE_BYTES:
            raise ValueError("no nonce")
        self._channel = Channel(cipher, unhexlify(terms["key"]), nonce + theirs, True)

    def ask(self, kind: int, message: bytes = b"") -> bytes:
        return self._channel.open(self._exchange(self._channel.seal(bytes((kind,)) + message)))

    def rewind(self) -> None:
        self._batch = self.ask(FIRST)
        self._take()

    def advance(self) -> None:
        """Move to the next record. `record` and `id` are empty after the last."""
        self._batch = self._batch or self.ask(NEXT)
        self._take()

    def _take(self) -> None:
        if len(self._batch) % self._size:
            raise ValueError("records of another size")
        self.record, self._batch = self._batch[: self._size], self._batch[self._size :]
        self.id = self.record[: self.id_bytes]

    def _exchange(self, data: bytes) -> bytes:
        link = self.link
        link.write(struct.pack("<BH", self.number, len(data)) + data)
        size = link.unpack("<H")[0]
        if size > batch_records(self._size) * self._size + _SEALING_BYTES:
            raise ValueError("too long")
        return bytes(link.read(size))
