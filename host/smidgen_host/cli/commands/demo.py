"""smidgen demo"""

from argparse import ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path

from smidgen_host.cli import options

# Each is a module in `demos`, with `run(args) -> exit code`.
DEMOS = {
    "costs": "find a rare, costly class",
    "anomaly": "learn what is normal, and explain what is not",
    "sensor": "watch a simulated pump's vibration, with no host",
    "fleet": "learn a rare fault across machines from a handful of labels",
    "sealed": "three parties find what none can see alone, without sharing data",
}


def add_arguments(parser: ArgumentParser) -> None:
    described = "; ".join(f"{name}: {summary}" for name, summary in DEMOS.items())
    parser.add_argument("name", nargs="?", default="costs", choices=list(DEMOS), help=described)
    options.add_device(parser, "unix")
    parser.add_argument(
        "--capture", type=Path, metavar="FILE", help="sealed: save the relay's bytes"
    )


def run(args: Namespace) -> int:
    return import_module(f"smidgen_host.demos.{args.name}").run(args)
