"""One run of the job: train on the parties' records, then tell each party its alerts."""

from array import array

from micropython import const

import smidgen
from smidgen.agent.link import Link
from smidgen.sealed.party import Party
from smidgen.sealed.pool import records, row_of
from smidgen_shared.channel import ALERT_SLOTS, ALERTS, DONE, FINISHED

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def mine(link: Link, terms: "dict[str, Any]") -> None:
    model = smidgen.create(array("I", terms["job"]))
    features, joined, id_bytes = model.job.features, terms["joined"], terms["id_bytes"]
    link.write(bytes((len(terms["parties"]),)))
    parties = [Party(link, number, own, id_bytes) for number, own in enumerate(terms["parties"])]

    def training_rows() -> "Iterator[Any]":
        for holders in records(parties, joined):
            row, label, cost = row_of(holders, features)
            if model.alarm or label is not None:
                yield row, label, cost

    model.fit(training_rows)

    # Each message has a slot for every record, so its size says nothing of the alerts.
    recipients = [party for party in parties if party.alerts != "none"]
    slots = [b""] * len(recipients)
    for count, holders in enumerate(records(parties, joined), 1):
        raised = model.predict(row_of(holders, features)[0])
        for at, party in enumerate(recipients):
            slot = bytes((holders[0].number + 1, raised)) + holders[0].id
            told = raised and (party.alerts == "all" or party in holders)
            slots[at] += slot if told else bytes(len(slot))
        if count % ALERT_SLOTS == 0:
            _tell(recipients, slots)
    _tell(recipients, slots)
    for party in parties:
        party.ask(DONE)
    link.write(bytes((FINISHED,)))


def _tell(recipients: "list[Party]", slots: "list[bytes]") -> None:
    for at, party in enumerate(recipients):
        party.ask(ALERTS, slots[at])
        slots[at] = b""
