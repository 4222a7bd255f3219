"""smidgen export"""

import keyword
from argparse import ArgumentParser, Namespace
from pathlib import Path

from smidgen_host.cli import options
from smidgen_host.cli.console import figure, say, show_json, show_table
from smidgen_host.errors import UserError
from smidgen_host.export import FORMS, Module, export
from smidgen_host.files import check_output, write_whole
from smidgen_host.model_file import load

_BYTECODE = "bytecode"
_CHIPS = {"xtensawin": "ESP32, S2, S3", "rv32imc": "ESP32-C3, C6", "armv6m": "Pico"}
_ARCHES = (*_CHIPS, "armv7m", "armv7em", "armv7emsp", "armv7emdp", "xtensa", "x86", "x64")
# A module of one of these names would not be found, or would import itself.
_TAKEN_NAMES = ("array", "gc", "machine", "micropython", "os", "struct", "sys", "time", "uctypes")
_BOARD_PROGRAMS = ("boot", "main", "smidgen")  # which it would replace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="NAME.py",
        help="or NAME.mpy with --arch, which a board loads in far less heap",
    )
    parser.add_argument(
        "--input", choices=("float32", "int16"), help="the type of row; default: the model's"
    )
    parser.add_argument("--form", choices=FORMS, help="default: code if it is small, else a table")
    parser.add_argument(
        "--arch",
        choices=(*_ARCHES, _BYTECODE),
        metavar="ARCH",
        help=f"{', '.join(_ARCHES)}, or {_BYTECODE} for firmware that runs no machine code",
    )
    options.add_json(parser)


def run(args: Namespace) -> int:
    output: Path = args.output
    check_output(output, args.model)
    _check_name(output, args.arch)
    native = args.arch != _BYTECODE
    model = load(args.model)
    module = export(model, args.input, args.form, native)
    if args.input == "int16" and model.job.input == "f":
        say("Rows keep the training data's units: int16 suits only data that was whole numbers.")
    compiles = output.suffix == ".mpy"
    data = module.compiled(args.arch if native else None) if compiles else module.source.encode()
    arches = ([args.arch] if args.arch else _CHIPS) if native else ()
    sizes = {arch: _sizes(module, arch) for arch in arches}
    write_whole(output, data)
    if args.json:
        show_json({"form": module.form, "bytes": len(data), "architectures": sizes})
        return 0
    title = f"Wrote {output}: the {module.form} form, {len(data):,} bytes"
    rows = [(a, _CHIPS.get(a, ""), *map(figure, size.values())) for a, size in sizes.items()]
    show_table(title, ("--arch", "chips", "machine code", "as .mpy") if rows else (), rows)
    if not compiles:
        print("A board needs far more heap to compile this than to load it as .mpy.")
    return 0


def _check_name(output: Path, arch: str | None) -> None:
    name = output.stem
    if output.suffix not in (".py", ".mpy"):
        raise UserError(f"The output must be named NAME.py or NAME.mpy, not {output.name}.")
    if not name.isidentifier() or keyword.iskeyword(name) or name in _TAKEN_NAMES:
        raise UserError(f"A board could not `import {name}`. Choose a name such as pump_model.")
    if name in _BOARD_PROGRAMS:
        raise UserError(
            f"{output.name} would take the place of the board's own. Choose another name."
        )
    if output.suffix == ".mpy" and not arch:
        chips = ", ".join(f"{arch} ({chips})" for arch, chips in _CHIPS.items())
        raise UserError(f"A .mpy file needs --arch, such as {chips}.")


def _sizes(module: Module, arch: str) -> dict[str, int | None]:
    try:
        return {"machine_code": module.machine_code(arch), "mpy": len(module.compiled(arch))}
    except UserError:  # too large for this processor, which need not be the user's
        return {"machine_code": None, "mpy": None}
