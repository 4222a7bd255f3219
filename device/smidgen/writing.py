"""A model as the bytes of its file. Apart from `storage`, so that sending one loads less."""

from micropython import const

from smidgen.model import Model
from smidgen_shared import container
from smidgen_shared.layout import layout
from smidgen_shared.spec import pack

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def write(model: Model, put: "Callable[[Any], Any]") -> None:
    """Pass a model's file to `put` in pieces."""
    if not model.ready:
        raise ValueError("the model is still warming up, so there is nothing to save")
    spec = pack(model.job)
    sections: list[tuple[str, Any, int]] = [("SPEC", spec, 4 * len(spec))]
    unloaded = {}
    if model.origin:
        from smidgen.storage import unloaded_sections

        unloaded = unloaded_sections(model)
    for tag, item_bytes, count in layout(model.job, True):
        if tag in model.memory:
            count = count or model.ensemble.used
            sections.append((tag, memoryview(model.memory[tag])[:count], count * item_bytes))
        elif tag in unloaded:
            sections.append(unloaded.pop(tag))
        else:
            raise ValueError("the model's own file has changed: load it with learn=True to save it")
    container.write(put, sections + [unloaded[tag] for tag in sorted(unloaded)])
