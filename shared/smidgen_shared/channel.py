"""One connection between a sealed board and a party. See docs/sealed.md.

Messages use AES_128_CBC_HMAC_SHA_256 from RFC 7518, under keys that HKDF draws from the party's
key and a fresh nonce from each side. Each end brings its own `cipher` module.
"""

import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NONCE_BYTES = 16
START = 0x53  # from the relay: run the job
FINISHED = 0xFF  # to the relay, in place of a party's number

# What the board says to a party.
FIRST = 1  # send your first batch of records
NEXT = 2
ALERTS = 3
DONE = 4

NO_LABEL = 0xFF
ALERT_SLOTS = 16  # records that one ALERTS message covers, whether or not they raised any
_BATCH_BYTES = 480


def record_bytes(id_bytes: int, columns: int) -> int:
    """An id, a label, a cost and the values."""
    return id_bytes + 5 + 4 * columns


def batch_records(record_size: int) -> int:
    return max(1, _BATCH_BYTES // record_size)


class Channel:
    def __init__(self, cipher: "Any", key: bytes, nonces: bytes, is_board: bool) -> None:
        """`nonces` is the board's, then the party's."""
        keys = cipher.hkdf(key, nonces, b"smidgen sealed 1", 96)
        self._cipher = cipher
        self._outward, self._inward = (keys[:48], keys[48:]) if is_board else (keys[48:], keys[:48])
        self._sent = self._received = 0

    def seal(self, message: bytes) -> bytes:
        self._sent += 1
        return self._cipher.seal(*self._settings(self._outward, self._sent), message)

    def open(self, sealed: bytes) -> bytes:
        """The next message. Raises ValueError for any other bytes."""
        self._received += 1
        return self._cipher.unseal(*self._settings(self._inward, self._received), sealed)

    def _settings(self, keys: bytes, sequence: int) -> "tuple[bytes, bytes, bytes]":
        """The key, the IV and the associated data.

        CBC needs an IV that nobody can predict: here, the sequence number under a key of its own.
        """
        counter = struct.pack(">8xQ", sequence)
        return keys[:32], self._cipher.encrypt_block(keys[32:], counter), counter
