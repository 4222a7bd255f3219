"""Viper inlines only its own module's constants, so modules restate them. They must agree."""

import ast
import re
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import smidgen_host
from smidgen_host.board.compiler import library_sources


def test_a_restated_constant_has_one_value_everywhere():
    values = defaultdict(dict)
    for path, source in library_sources().items():
        known = {"const": int}
        for node in ast.parse(source).body:
            if re.match(r"_[A-Z_]+ = const\(", text := ast.unparse(node)):
                exec(text, known)
                values[node.targets[0].id[1:]][path] = known[node.targets[0].id]
    root = Path(smidgen_host.__file__).parent
    modules = [f"smidgen_shared.{name}" for name in ("trees", "rates", "plan")]
    for path in (root / "reference").rglob("[a-z]*.py"):
        modules.append(".".join(path.relative_to(root.parent).with_suffix("").parts))
    for module in modules:
        for name, value in vars(import_module(module)).items():
            if name.lstrip("_") in values and isinstance(value, int):
                values[name.lstrip("_")][module] = value
    assert len(values["SPLIT"]) >= 3
    assert {name: found for name, found in values.items() if len(set(found.values())) > 1} == {}
