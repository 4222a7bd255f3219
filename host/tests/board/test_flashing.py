"""Installing on emulated boards, through real mpremote."""

import json
import subprocess
import sys

import pytest

from smidgen_host import Board
from smidgen_host.board import compiler, flashing, library
from smidgen_host.errors import BoardError
from tools import mip_package
from tools.harness.availability import skip_if_unavailable
from tools.targets import emulated_board

MAIN = "import time\nwhile True:\n print('busy'); time.sleep(0.05)\n"
TRAIN = """
import smidgen, array
rows = [(array.array('f', [n]), int(n > 30)) for n in range(60)]
model = smidgen.Costing(1, ram=8000, rounds=3).fit(rows)
print(model.predict(rows[0][0]), model.predict(rows[59][0]), smidgen.__file__)
"""


def writing(path, text):
    return f"with open({path!r}, 'w') as file: file.write({text!r})\n"


def test_package_json_is_current():
    written = mip_package.PATH.read_text(encoding="utf-8")
    assert written == mip_package.contents(), "run `python -m tools.mip_package`"


@pytest.mark.emulated
def test_from_mip_to_flash_on_a_board_with_the_users_own_files(smidgen, on_board):
    with skip_if_unavailable(), emulated_board("m3") as port:
        status, _, message = smidgen("get", "x.smg", "--on", port)
        assert status == 2 and f"Run `smidgen flash {port}`" in message

        mip = [sys.executable, "-m", "mpremote", "connect", port, "mip", "install", "package.json"]
        subprocess.run(mip, cwd=mip_package.PATH.parent, check=True, capture_output=True)
        assert on_board(port, TRAIN) == "0 1 /lib/smidgen/__init__.py"

        own = {"main.py": MAIN, "lib/other.py": "A = 1", "lib/smidgen/mine.py": "B = 2"}
        on_board(port, "".join(writing(*item) for item in own.items()))
        subprocess.run([*mip[:5], "reset"], check=True)  # so that main.py is running
        status, output, _ = smidgen("flash", port, "--json")
        report = json.loads(output)
        assert status == 0 and report["arch"].startswith("armv7")
        assert 32768 < report["largest_block"] <= report["free_bytes"]
        assert on_board(port, TRAIN) == "0 1 /lib/smidgen/__init__.mpy"
        with Board(port) as board:
            assert {path: board.read_file(path).decode() for path in own} == own


@pytest.fixture
def spoiled_machine_code(monkeypatch, tmp_path, port):
    """Gives a function that alters the source from which machine code alone is built."""

    def spoil(name, old, new):
        sources = compiler.library_sources()
        assert old in sources[name]
        spoiled = sources | {name: sources[name].replace(old, new, 1)}
        build = compiler.compiled_library

        def build_spoiled(arch):
            with monkeypatch.context() as patch:
                patch.setattr(compiler, "library_sources", lambda: spoiled if arch else sources)
                return build(arch)

        monkeypatch.setattr(compiler, "compiled_library", build_spoiled)

    yield spoil
    monkeypatch.undo()
    assert Board.flash(port).arch


@pytest.mark.parametrize(
    ("name", "old", "new", "why"),
    [
        ("smidgen/fixed.py", "key >> 16", "key >> 17", "gave a wrong answer"),
        ("smidgen/learners/bayes.py", "\nclass ", "\nraise MemoryError\nclass ", "does not fit"),
    ],
    ids=["miscompiled", "no room for the last module"],
)
def test_bad_machine_code_gives_way_to_bytecode(port, spoiled_machine_code, name, old, new, why):
    spoiled_machine_code(name, old, new)
    said = []
    done = flashing.flash(port, True, said.append)
    assert done.arch is None and why in done.why_bytecode
    assert any("Falling back to bytecode" in line for line in said)
    Board(port).close()


def test_another_version_on_the_board_asks_for_a_flash(port, monkeypatch):
    monkeypatch.setattr(library, "library_version", lambda: "9.0+abc")
    with pytest.raises(BoardError, match=r"this computer 9\.0\+abc\. Run `smidgen flash"):
        Board(port)


@pytest.mark.parametrize(
    ("path", "remedy"),
    [("/smidgen.py", "Rename or remove it"), ("/lib/smidgen/__init__.py", "Run `smidgen flash")],
)
def test_source_that_hides_the_library_is_named(port, on_board, path, remedy):
    on_board(port, writing(path, "pass"))
    try:
        with pytest.raises(BoardError, match=remedy):
            Board(port)
    finally:
        on_board(port, f"import os; os.remove({path!r})")
