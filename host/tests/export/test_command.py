import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from smidgen_host import from_sklearn
from smidgen_host.cli import main

ODD_NAME = "a\nraise SystemExit(3)\r'''é"


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tree = DecisionTreeClassifier().fit(np.array([[0], [10]]), ["ok", ODD_NAME])
    from_sklearn(tree, feature_names=[ODD_NAME]).save("model.smg")


def test_sizes_are_reported_and_names_stay_comments(capsys):
    assert main(["export", "model.smg", "-o", "pump.py", "--input", "int16", "--json"]) == 0
    report, text = json.loads(capsys.readouterr().out), Path("pump.py").read_text("ascii")
    assert (report["form"], report["bytes"]) == ("code", len(text))
    assert list(report["architectures"]) == ["xtensawin", "rv32imc", "armv6m"]
    assert all(0 < size["machine_code"] < size["mpy"] for size in report["architectures"].values())
    assert [line[0] for line in text.splitlines() if "SystemExit" in line] == ["#", "#"]
    assert 'array("h"' in text


@pytest.mark.parametrize(("arch", "code"), [("rv32imc", 11), ("bytecode", 0)])
def test_a_compiled_module_names_its_architecture(arch, code):
    assert main(["export", "model.smg", "-o", "pump.mpy", "--arch", arch]) == 0
    assert Path("pump.mpy").read_bytes()[2] >> 2 == code


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("model.smg -o pump.mpy", "needs --arch"),
        ("model.smg -o pump.txt", "NAME.py"),
        ("model.smg -o my-pump.py", "import my-pump"),
        ("model.smg -o array.py", "import array"),
        ("model.smg -o pump.py --arch bytecode --form code", "needs machine code"),
        ("absent.smg -o pump.py", "Cannot read"),
    ],
)
def test_a_mistake_leaves_the_output_alone(capsys, arguments, complaint):
    output = Path(arguments.split()[2])
    output.write_text("earlier")
    assert main(["export", *arguments.split()]) == 2
    assert complaint in capsys.readouterr().err
    assert output.read_text() == "earlier"
