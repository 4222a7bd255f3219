"""smidgen party"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from smidgen_host.cli.answers import cell
from smidgen_host.cli.console import say
from smidgen_host.sealed import network
from smidgen_host.sealed.keys import read_party_key
from smidgen_host.sealed.party import Party
from smidgen_host.sealed.records import read_records
from smidgen_host.tables import read_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("key", type=Path, metavar="KEY_FILE", help="from `smidgen provision`")
    parser.add_argument("data", type=Path, metavar="DATA", help="this party's own table")
    parser.add_argument(
        "--relay",
        type=network.address,
        default=network.DEFAULT_ADDRESS,
        metavar="HOST:PORT",
        help="default: %(default)s",
    )


def run(args: Namespace) -> int:
    key = read_party_key(args.key)
    party = Party(key, read_records(read_table(args.data), key))
    say(f"Taking part as {key.terms.parties[key.number].name}")
    network.take_part(party, args.relay)
    for alert in party.alerts:
        print(*map(cell, alert), sep=",")
    say(f"{len(party.alerts):,} alerts, as id,holder,class")
    return 0
