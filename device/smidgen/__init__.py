"""Learn to spot rare, costly events on a microcontroller, inside a RAM budget.

    model = smidgen.Costing(features=6, classes=2, ram=24_000)
    model.learn(row, label, cost)
    model.predict(row)

This package runs on MicroPython. On a computer, import `smidgen_host`.
"""

import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def __getattr__(name: str) -> "Any":
    """Load a submodule on first use, so that a program pays only for what it needs."""
    if name == "Costing":
        from smidgen.methods.costing import Costing as found
    elif name == "Bagging":
        from smidgen.methods.costing import Bagging as found
    elif name == "load":
        from smidgen.storage import load as found
    else:
        raise AttributeError(name)
    return found


def release() -> None:
    """Unload the code that plans, reads and writes models, where it was linked into bundles."""
    for name in "_spec _limits _plan _read _files".split():  # noqa: SIM905
        sys.modules.pop("smidgen." + name, None)
        globals().pop(name, None)
    gc.collect()
