"""Key files: one for the board, with every key and the job, and one for each party."""

import json
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from smidgen_host.errors import UserError
from smidgen_host.sealed.terms import Terms, parse_terms
from smidgen_shared.spec import pack

BOARD_FILE = "board.key"
_FORMAT = 1


@dataclass(frozen=True)
class PartyKey:
    number: int
    terms: Terms
    key: bytes = field(repr=False)


def provision(text: str, source: object, folder: Path) -> list[Path]:
    """Make fresh keys for the terms in `text`. Return the board's file, then each party's."""
    terms = parse_terms(text, source)
    keys = [secrets.token_hex(32) for _ in terms.parties]
    files = {
        BOARD_FILE: {
            "job": pack(terms.job).tolist(),
            "joined": terms.joined,
            "id_bytes": terms.id_bytes,
            "parties": [
                {"key": key, "columns": p.columns, "alerts": p.alerts, "labels": p.labels}
                for key, p in zip(keys, terms.parties, strict=True)
            ],
        }
    }
    for number, party in enumerate(terms.parties):
        files[f"{party.name}.key"] = {"party": number, "terms": text, "key": keys[number]}
    paths = [folder / name for name in files]
    if taken := [path for path in paths if os.path.lexists(path)]:
        raise UserError(f"{taken[0]} exists, and keys are never overwritten. Choose a new folder.")
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        for path, content in zip(paths, files.values(), strict=True):
            with open(path, "x", encoding="ascii", opener=_owner_only) as file:
                json.dump({"format": _FORMAT} | content, file, separators=(",", ":"))
    except OSError as error:
        raise UserError(f"Cannot write keys in {folder}: {error.strerror}.") from error
    return paths


def _owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def read_party_key(path: Path) -> PartyKey:
    content = _read(path, "terms", "a party's")
    return PartyKey(
        content["party"], parse_terms(content["terms"], path), bytes.fromhex(content["key"])
    )


def read_board_key(path: Path) -> bytes:
    return json.dumps(_read(path, "job", "the board's"), separators=(",", ":")).encode()


def _read(path: Path, required: str, whose: str) -> dict:
    try:
        content = json.loads(path.read_bytes())
        if content["format"] == _FORMAT and required in content:
            return content
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError):
        pass  # with no details, which might quote a key
    raise UserError(f"{path} is not {whose} key file from `smidgen provision`.")
