"""A party's side of a run: it answers the board's requests until it has its alerts."""

import secrets
from typing import NamedTuple

from smidgen_host.errors import UserError
from smidgen_host.sealed import cipher
from smidgen_host.sealed.keys import PartyKey
from smidgen_host.sealed.records import Records
from smidgen_shared import channel


class Alert(NamedTuple):
    id: str
    holder: str  # the first party that holds the record
    answer: str


class Party:
    def __init__(self, key: PartyKey, records: Records) -> None:
        self.key, self.records = key, records
        own = key.terms.parties[key.number]
        self._batch = channel.batch_records(
            channel.record_bytes(key.terms.id_bytes, len(own.columns))
        )
        self._channel: channel.Channel | None = None
        self._sent = 0
        self.alerts: list[Alert] = []
        self.done = False  # only then are the alerts known to be complete

    def answer(self, request: bytes) -> bytes:
        try:
            if self._channel is None:
                return self._greet(request)
            message = self._channel.open(request)
        except ValueError:
            raise UserError(
                "A message was not from the board. It holds other keys, or the relay is at fault."
            ) from None
        return self._channel.seal(self._obey(message[0], message[1:]))

    def _greet(self, theirs: bytes) -> bytes:
        if len(theirs) != channel.NONCE_BYTES:
            raise ValueError("no nonce")
        nonce = secrets.token_bytes(channel.NONCE_BYTES)
        self._channel = channel.Channel(cipher, self.key.key, theirs + nonce, False)
        return nonce

    def _obey(self, kind: int, body: bytes) -> bytes:
        if kind in (channel.FIRST, channel.NEXT):
            start = self._sent if kind == channel.NEXT else 0
            self._sent = start + self._batch
            return self.records.batch(start, self._batch)
        terms = self.key.terms
        size = 2 + terms.id_bytes
        for slot in (body[at : at + size] for at in range(0, len(body), size)):
            if slot[0]:
                holder, answer = terms.parties[slot[0] - 1].name, terms.names.classes[slot[1]]
                self.alerts.append(Alert(self.records.name(slot[2:]), holder, answer))
        self.done = kind == channel.DONE
        return b""
