"""Learn to spot rare, costly events on a microcontroller, inside a RAM budget.

    model = smidgen.Costing(features=6, classes=2, ram=24_000)
    model.learn(row, label, cost)
    model.predict(row)

This package runs on MicroPython. On a computer, import `smidgen_host`.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HOMES = {
    "Costing": "methods.costing",
    "Bagging": "methods.costing",
    "load": "storage",
}


def __getattr__(name: str) -> "Any":
    """Load a submodule on first use, so that a program pays only for what it needs."""
    if name not in _HOMES:
        raise AttributeError(name)
    return find(_HOMES[name], name)


def find(module: str, name: str) -> "Any":
    return getattr(__import__("smidgen." + module, None, None, (name,)), name)
