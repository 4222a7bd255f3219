"""What the parties agree on, as they write it in a TOML file."""

import re
import tomllib
from argparse import ArgumentTypeError
from dataclasses import dataclass
from typing import Any

from smidgen_host.cli.options import size
from smidgen_host.errors import UserError
from smidgen_host.names import Names
from smidgen_host.problem import DETECTOR_CLASSES, DETECTORS, make_job
from smidgen_host.tables.columns import Column
from smidgen_shared.job import Job

_MOST_PARTIES = 16
_JOB_OPTIONS = ("learner", "rounds", "seed", "false_alarms")
_SETTINGS = {
    **{"method": str, "learner": str, "ram": (str, int), "rounds": int, "seed": int},
    **{"false_alarms": float, "id": str, "id_bytes": int, "columns": list, "categories": dict},
    **{"label": str, "classes": list, "cost": str, "parties": dict},
}
_PARTY_SETTINGS = {"columns": list, "alerts": str, "labels": bool}


@dataclass(frozen=True)
class PartyTerms:
    name: str
    columns: tuple[int, ...]  # positions among the job's features
    alerts: str
    labels: bool


@dataclass(frozen=True)
class Terms:
    job: Job
    names: Names
    parties: tuple[PartyTerms, ...]
    joined: bool  # whether parties hold different columns of the same records
    id: str | None
    id_bytes: int
    label: str | None
    cost: str | None


def parse_terms(text: str, source: object) -> Terms:
    try:
        return _terms(_checked(tomllib.loads(text), _SETTINGS))
    except (tomllib.TOMLDecodeError, ArgumentTypeError, UserError) as error:
        raise UserError(f"{source}: {error}") from error


def _checked(table: Any, kinds: dict[str, Any]) -> dict[str, Any]:
    _require(isinstance(table, dict), "Each party needs a table such as [parties.bank].")
    for name, value in table.items():
        _require(name in kinds, f"Unknown setting {name!r}. Settings: {', '.join(kinds)}.")
        _require(isinstance(value, kinds[name]), f"{name} cannot be {value!r}.")
    return table


def _require(condition: object, message: str) -> None:
    if not condition:
        raise UserError(message)


def _terms(given: dict[str, Any]) -> Terms:
    tables = {n: _checked(t, _PARTY_SETTINGS) for n, t in given.get("parties", {}).items()}
    _require(0 < len(tables) <= _MOST_PARTIES, f"Name 1 to {_MOST_PARTIES} [parties.NAME].")
    joined = "columns" not in given
    _require(
        all(("columns" in table) == joined for table in tables.values()),
        "Give `columns` either once, if the parties hold different rows, or for every party.",
    )
    _require(given.get("id") or not joined, "Name the `id` column that joins the parties' records.")
    id_bytes = given.get("id_bytes", 16)
    _require(9 <= id_bytes <= 64, "id_bytes must be from 9 to 64.")
    names = _names(given, [c for t in tables.values() for c in t.get("columns", [])])
    method = given.get("method", "costing" if "label" in given else "anomaly")
    _require(method in ("costing", *DETECTORS), "The method must be costing, anomaly or qbad.")
    supervised = method == "costing"
    _require(
        ("label" in given) == ("classes" in given) == supervised >= ("cost" in given),
        "Costing needs `label` and `classes`; a detector takes neither, nor `cost`.",
    )
    order = [column.name for column in names.columns]
    parties = tuple(
        _party(name, table, order, supervised and not joined) for name, table in tables.items()
    )
    labellers = sum(party.labels for party in parties)
    _require(
        (labellers == 1 if joined else labellers > 0) if supervised else not labellers,
        "With costing and joined records, exactly one party needs `labels = true`.",
    )
    _require(
        len({party.name.lower() for party in parties}) == len(parties), "Two parties share a name."
    )
    options = {name: given.get(name) for name in _JOB_OPTIONS} | {"categorical": names.categorical}
    ram = size(str(given.get("ram", "32K")))
    job = make_job(method, len(order), len(names.classes), ram, **options)
    return Terms(
        job,
        names,
        parties,
        joined,
        given.get("id"),
        id_bytes,
        given.get("label"),
        given.get("cost"),
    )


def _names(given: dict[str, Any], held_apart: list[Any]) -> Names:
    columns = [str(name) for name in given.get("columns", held_apart)]
    roles = [given[role] for role in ("id", "label", "cost") if role in given]
    spellings = [name.strip().lower() for name in columns + roles]
    _require(len(set(spellings)) == len(spellings), "A column is named twice.")
    categories = given.get("categories", {})
    for name, values in categories.items():
        _require(
            name in columns and isinstance(values, list),
            f"categories.{name} must list the values of a column.",
        )
    return Names(
        tuple(
            Column(name, tuple(map(str, categories[name])) if name in categories else None)
            for name in columns
        ),
        tuple(map(str, given.get("classes", DETECTOR_CLASSES))),
    )


def _party(name: str, table: dict[str, Any], order: list[str], labels: bool) -> PartyTerms:
    _require(
        re.fullmatch(r"[\w-]+", name, re.ASCII) and name.lower() != "board",
        f"A party's name becomes a file's, so {name!r} will not do. Use letters and digits.",
    )
    alerts = table.get("alerts", "own")
    _require(alerts in ("own", "all", "none"), f"alerts must be own, all or none, not {alerts!r}.")
    columns = tuple(order.index(str(column)) for column in table.get("columns", order))
    return PartyTerms(name, columns, alerts, table.get("labels", labels))
