"""Three parties find customers whose figures are each ordinary, but do not belong together."""

import tempfile
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from smidgen_host.board.interpreter import Interpreter
from smidgen_host.cli.commands.relay import captured
from smidgen_host.cli.console import show_table
from smidgen_host.errors import UserError
from smidgen_host.files import check_output
from smidgen_host.problem import make_job
from smidgen_host.reference.rows import Rows
from smidgen_host.reference.training import fit
from smidgen_host.sealed.keys import provision, read_party_key
from smidgen_host.sealed.party import Party
from smidgen_host.sealed.records import read_records
from smidgen_host.sealed.relay import relay, unix_board
from smidgen_host.tables import read_table
from smidgen_shared.job import Job

TERMS = """\
id = "customer"
false_alarms = 0.02

[parties.bank]
columns = ["income"]

[parties.shop]
columns = ["spending"]

[parties.insurer]
columns = ["cover"]
"""
_CUSTOMERS, _PLANTED = 2000, 20


def made_up_customers() -> tuple[np.ndarray, np.ndarray]:
    """The three columns all follow wealth, except in the planted rows."""
    random = np.random.default_rng(0)
    wealth = random.uniform(-2, 2, (_CUSTOMERS, 1)) + random.normal(0, 0.1, (_CUSTOMERS, 3))
    planted = random.choice(_CUSTOMERS, _PLANTED, replace=False)
    signs = random.permuted(np.tile([-1, 1, 1], (_PLANTED, 1)), axis=1)
    wealth[planted] = (
        signs * random.choice([-1, 1], (_PLANTED, 1)) * random.uniform(0.6, 1.6, signs.shape)
    )
    values = np.round([40_000, 2000, 150_000] * (1 + 0.2 * wealth), 2)
    return values.astype(np.float32), planted


def run(args: Namespace) -> int:
    if args.on != "unix":
        raise UserError("This demo makes its own keys, so it runs only --on unix.")
    check_output(args.capture, kind=".bin")
    values, planted = made_up_customers()
    print(f"{_CUSTOMERS:,} made-up customers. In {_PLANTED}, one figure belies the other two.")
    print(f"Each party holds one column, and they agree these terms:\n\n{TERMS}")
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        board_key, *key_files = provision(TERMS, "the terms", folder)
        parties = [_party(path, column) for path, column in zip(key_files, values.T, strict=True)]
        line = captured(unix_board(Interpreter(heap=args.heap), board_key), args.capture, cleanup)
        carried = relay(line, lambda count: [party.answer for party in parties])
    terms = parties[0].key.terms
    alone = make_job("anomaly", 1, 2, terms.job.ram, false_alarms=0.02)
    found = {f"{p.name} alone": _alerts(alone, values[:, p.columns]) for p in terms.parties}
    sealed = found["all three, sealed"] = [int(alert.id) for alert in parties[0].alerts]
    rows = [(who, len(set(ids) & set(planted)), len(ids)) for who, ids in found.items()]
    show_table("Who sees them", ("", f"of the {_PLANTED}", "alerts"), rows)
    same = sealed == _alerts(terms.job, values)
    print(f"The relay carried {carried:,} bytes, and held no key.")
    print(f"Alerts against training in the clear: {'identical' if same else 'DIFFERENT'}.")
    return 0 if same else 1


def _party(key_file: Path, column: np.ndarray) -> Party:
    key = read_party_key(key_file)
    name, table = key.terms.names.columns[key.number].name, key_file.with_suffix(".csv")
    lines = [f"{customer},{value!s}" for customer, value in enumerate(column)]
    table.write_text("\n".join([f"customer,{name}", *lines]), encoding="utf-8")
    return Party(key, read_records(read_table(table), key))


def _alerts(job: Job, values: np.ndarray) -> list[int]:
    rows = Rows(values, np.zeros(len(values), int), np.ones((len(values), 1), np.float32))
    return np.flatnonzero(fit(job, rows).predict(values)).tolist()
