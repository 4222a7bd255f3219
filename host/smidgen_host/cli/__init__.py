"""The `smidgen` command. A command's module is imported only when that command runs."""

import argparse
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

from smidgen_host.errors import UserError

# Each is a module in `commands`, with `add_arguments(parser)` and `run(args) -> exit code`.
COMMANDS = {
    "demo": "see it work on bundled data, with no board",
    "train": "train a model and save it",
    "predict": "print prediction,score for each row of a table",
    "compare": "train on the device and in NumPy, and check that they agree",
    "inspect": "show what is in a model, and the RAM it needs",
    "threshold": "change a detector's false-alarm rate, with no retraining",
    "sweep": "show held-out quality against the RAM budget",
    "export": "write a model as a stand-alone MicroPython module",
    "label": "fill in a mostly empty label column, across tasks and views",
    "distil": "train board models from a table with a handful of labels",
    "merge": "join models from several boards into one",
    "record": "log the samples that a board prints",
    "flash": "install Smidgen on a board",
    "put": "copy a model to a board",
    "get": "copy a model or a log from a board",
    "provision": "make the keys for sealed mining",
    "seal": "store a sealed job on a board, and close its REPL",
    "relay": "carry messages between a sealed board and its parties",
    "party": "take part in sealed mining, and print the alerts",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See `{self.prog} --help`.")


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        args = _parser(argv[:1]).parse_args(argv or ["--help"])
        return args.run(args)
    except UserError as error:
        print(f"smidgen: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("smidgen: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # such as `smidgen predict ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _parser(first_word: list[str]) -> _Parser:
    parser = _Parser(
        prog="smidgen", description="Learn to spot rare, costly events on a microcontroller."
    )
    asked = first_word == ["--version"]  # looking it up is slow
    version = import_module("importlib.metadata").version("smidgen") if asked else ""
    parser.add_argument("--version", action="version", version=f"smidgen {version}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if first_word == [name]:
            command = import_module(f"{__name__}.commands.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser
