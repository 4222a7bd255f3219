import subprocess
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from smidgen_host.board import cache, compiler
from smidgen_host.board.compiler import CompileError, compile_source, native_arch

KERNEL = """\
import micropython

@micropython.viper  # hot
def total(data, count: int) -> int:
    note = "é ptr8(x)"; values = ptr8(data)
    ptr8(data)[0] = 5
    if int(uint(count)) > 2:
        raise ValueError(note)
    return values[0] + values[1]
"""


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(cache.platformdirs, "user_cache_path", lambda _: tmp_path)


def test_a_kernel_gives_the_same_answer_with_and_without_an_emitter(interpreter, tmp_path):
    (tmp_path / "kernel.mpy").write_bytes(compile_source(KERNEL, "kernel.py", interpreter.arch))
    script = (
        "from kernel import total; data = bytearray([1, 2]); print(total(data, 2)); total(data, 3)"
    )
    result = subprocess.run(interpreter.command("-c", script), cwd=tmp_path, capture_output=True)
    output = (result.stdout + result.stderr).decode()  # Versions differ on where tracebacks go.
    assert output.startswith("7\n")
    assert "ValueError: é ptr8(x)" in output
    assert interpreter.native or '"kernel.py", line 8' in output


def test_a_refused_kernel_is_reported_with_its_file():
    with pytest.raises(CompileError, match=r'(?s)"kernel\.py", line \d+.*ViperTypeError'):
        compile_source(
            KERNEL.replace("int(uint(count)) > 2", "uint(count) > count"), "kernel.py", "x64"
        )


@pytest.mark.parametrize(
    ("mpy", "arch"),
    [(0x0B06, "x64"), (0x2B06, "xtensawin"), (0x12F06, "rv32imc"), (0x0306, None), (0x2A06, None)],
    ids=["unix", "esp32", "extension flags", "no emitter", "older ABI"],
)
def test_arch_is_read_from_the_firmware(mpy, arch):
    assert native_arch(mpy) == arch


def test_the_library_is_compiled_again_only_when_a_source_changes(empty_cache, monkeypatch):
    sources = {"smidgen/part/a.py": "A = 1"}
    monkeypatch.setattr(compiler, "library_sources", lambda: sources)
    monkeypatch.setattr(compiler.linker, "BUNDLES", {})
    first = compiler.compiled_library(None) / "smidgen/part/a.mpy"
    first.write_bytes(b"kept")
    assert (compiler.compiled_library(None) / "smidgen/part/a.mpy").read_bytes() == b"kept"
    sources["smidgen/part/a.py"] = "A = 2"
    assert (compiler.compiled_library(None) / "smidgen/part/a.mpy").read_bytes() != b"kept"


def test_racing_writers_share_one_cached_folder(empty_cache, tmp_path):
    both_writing = Barrier(2, timeout=10)

    def fill(folder):
        (folder / "file").touch()
        both_writing.wait()

    with ThreadPoolExecutor(2) as pool:
        folders = set(pool.map(cache.cached_folder, ["same"] * 2, [fill] * 2))
    assert folders == set(tmp_path.iterdir()) == {tmp_path / "same"}


@pytest.mark.parametrize("arch", ["xtensawin", "rv32imc", "armv6m"])
def test_the_library_compiles_for_real_boards(arch):
    assert (compiler.compiled_library(arch) / "smidgen" / "__init__.mpy").is_file()
