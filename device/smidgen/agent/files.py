"""Files that cross the link. Loaded only when one does."""

import struct

from micropython import const

from smidgen.agent.link import Link

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_CHUNK_BYTES = const(256)


def send_file(link: Link, path: str) -> None:
    from smidgen.spare import locate

    try:
        path = locate(path)[0]
    except ValueError:
        pass  # not a model, or a damaged one: the host judges that
    with open(path, "rb") as file:
        size = file.seek(0, 2)
        file.seek(0)
        link.write(struct.pack("<I", size))
        for at in range(0, size, _CHUNK_BYTES):
            link.write(file.read(min(_CHUNK_BYTES, size - at)))


def receive_model(link: Link, path: str) -> None:
    from smidgen.spare import replace

    def fill(put: "Callable[[Any], Any]") -> None:
        size = link.unpack("<I")[0]
        for at in range(0, size, _CHUNK_BYTES):
            put(link.read(min(_CHUNK_BYTES, size - at)))

    replace(path, fill)
