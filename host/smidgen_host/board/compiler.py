"""Compiling the device code to .mpy files, which need far less heap to import than source."""

import ast
import hashlib
import importlib.metadata
import importlib.util
import subprocess
import tempfile
from pathlib import Path

import mpy_cross

from smidgen_host.board import linker, renaming
from smidgen_host.board.cache import cached_folder

PACKAGES = ("smidgen", "smidgen_shared")

# In the order of their codes in `sys.implementation._mpy`; 0 means that there is no emitter.
_ARCHES = (
    None,
    "x86",
    "x64",
    "armv6",
    "armv6m",
    "armv7m",
    "armv7em",
    "armv7emsp",
    "armv7emdp",
    "xtensa",
    "xtensawin",
    "rv32imc",
    "rv64imc",
)
# Native code loads only on firmware with the ABI of our mpy-cross: 6.3, MicroPython 1.23 and later.
_MPY_VERSION = 6
_NATIVE_ABI = 3

_EMITTER_DECORATORS = {"micropython.viper", "micropython.native"}
_VIPER_CASTS = {"ptr8", "ptr16", "ptr32", "uint"}


class CompileError(Exception):
    """mpy-cross refused a source file. The message holds its complaint."""


def loads_bytecode(mpy: int) -> bool:
    """Whether firmware with this `sys.implementation._mpy` loads our .mpy files at all."""
    return mpy & 0xFF == _MPY_VERSION


def native_arch(mpy: int) -> str | None:
    """The arch to compile for, given `sys.implementation._mpy`; None where only bytecode loads."""
    abi, code = mpy >> 8 & 0x3, mpy >> 10 & 0xF
    if not loads_bytecode(mpy) or abi != _NATIVE_ABI or code >= len(_ARCHES):
        return None
    return _ARCHES[code]


def compiled_library(arch: str | None) -> Path:
    """A cached folder with both device packages as .mpy files: native for `arch`, or bytecode."""
    sources = library_sources()
    # These files are in the key because they decide how the sources are compiled.
    builders = (__file__, linker.__file__, renaming.__file__)
    digest = hashlib.sha256(b"".join(Path(builder).read_bytes() for builder in builders))
    digest.update(f"{importlib.metadata.version('mpy-cross')} {_digest(sources)}".encode())

    def compile_into(folder: Path) -> None:
        for name, source in renaming.rename_hidden(linker.link(sources)).items():
            output = (folder / name).with_suffix(".mpy")
            output.parent.mkdir(parents=True, exist_ok=True)
            try:
                # File names and line numbers stay on the heap, and say little after linking.
                output.write_bytes(compile_source(source, "smidgen", arch, "-O3"))
            except CompileError as error:
                raise CompileError(f"{name}, for {arch or 'bytecode'}: {error}") from None

    return cached_folder(f"library/{arch or 'bytecode'}-{digest.hexdigest()[:16]}", compile_into)


def library_version() -> str:
    """The release and a digest of the device code, which tells apart builds of one release."""
    return f"{importlib.metadata.version('smidgen')}+{_digest(library_sources())[:12]}"


def has_machine_code(module: Path) -> bool:
    """Whether the header of this .mpy file names an architecture."""
    return module.read_bytes()[2] >> 2 != 0


def _digest(sources: dict[str, str]) -> str:
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()


def compile_source(source: str, name: str, arch: str | None, *flags: str) -> bytes:
    """The .mpy bytes of one module. Tracebacks on the board will call it `name`."""
    if arch is None:
        source = without_viper(source, name)
    # Through files, because Windows would translate newlines in piped output.
    with tempfile.TemporaryDirectory() as folder:
        text, compiled = Path(folder, "module.py"), Path(folder, "module.mpy")
        text.write_text(source, encoding="utf-8")
        options = [*flags, f"-march={arch}"] if arch else flags
        process = mpy_cross.run(
            *options, "-s", name, "-o", compiled, text, stderr=subprocess.PIPE, text=True
        )
        _, complaint = process.communicate()
        if process.returncode:
            raise CompileError(str(complaint).replace(str(text), name).strip())
        return compiled.read_bytes()


def without_viper(source: str, name: str = "<source>") -> str:
    """Blank out emitter decorators and the names of viper's casts. Every line keeps its number.

    `ptr8(buffer)` becomes `(buffer)`. Annotations can stay, since bytecode ignores them.
    """
    # The parser's columns count bytes of UTF-8.
    lines = [bytearray(line) for line in source.encode().splitlines(keepends=True)]
    for node in ast.walk(ast.parse(source, name)):
        match node:
            case ast.FunctionDef(decorator_list=decorators):
                for decorator in decorators:
                    if ast.unparse(decorator) in _EMITTER_DECORATORS:
                        lines[decorator.lineno - 1][:] = b"\n"
            case ast.Call(func=ast.Name(id=cast) as function) if cast in _VIPER_CASTS:
                # The bracket moves left, so that a cast which starts a line keeps its indent.
                line, start = lines[function.lineno - 1], function.col_offset
                end = line.index(b"(", start) + 1
                line[start:end] = b"(".ljust(end - start)
    return b"".join(lines).decode()


def library_sources() -> dict[str, str]:
    """Source text by path, such as "smidgen/__init__.py". Importing `smidgen` needs MicroPython."""
    sources = {}
    for package in PACKAGES:
        spec = importlib.util.find_spec(package)
        if spec is None or spec.origin is None:
            raise ModuleNotFoundError(f"{package} is missing: install Smidgen again", name=package)
        folder = Path(spec.origin).parent
        for path in sorted(folder.rglob("*.py")):
            sources[path.relative_to(folder.parent).as_posix()] = path.read_text(encoding="utf-8")
    return sources
