"""smidgen provision"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from smidgen_host.errors import UserError
from smidgen_host.sealed.keys import provision


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "terms", type=Path, metavar="TERMS", help="the job and its parties, in TOML"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")


def run(args: Namespace) -> int:
    try:
        text = args.terms.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise UserError(f"Cannot read {args.terms}: {error}.") from error
    board, *parties = provision(text, args.terms, args.output)
    print(f"For `smidgen seal`, and then to be deleted: {board}")
    print("For each party, and nobody else:", *parties)
    return 0
