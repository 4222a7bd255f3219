"""Small conversions between Arrow, NumPy and Python.

Arrow's own converters import pandas wherever it is installed, which would double the time that a
small file takes. These go through buffers instead.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute

# Its functions are generated at import, so a type checker cannot see them.
compute: Any = pyarrow.compute


def from_texts(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(encoded), buffers)


def from_numpy(values: np.ndarray) -> pa.Array:
    if values.dtype == bool:
        return from_numpy(values.view(np.uint8)).cast(pa.bool_())
    values = np.ascontiguousarray(values, dtype=values.dtype.newbyteorder("="))
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values)])


def to_numpy(values: pa.Array) -> np.ndarray:
    """A read-only view of numbers or booleans that have no nulls."""
    if pa.types.is_boolean(values.type):
        return to_numpy(values.cast(pa.uint8())).view(bool)
    return np.from_dlpack(values)


def to_floats(values: pa.Array) -> np.ndarray:
    """As float64, with NaN for null."""
    nan = from_numpy(np.array([np.nan]))[0]
    return to_numpy(compute.coalesce(values.cast(pa.float64(), safe=False), nan))


def is_text(cells: pa.Array) -> bool:
    return pa.types.is_string(cells.type)


def to_text(cells: pa.Array) -> pa.Array:
    """As text, with "" for null."""
    return compute.coalesce(cells.cast(pa.string()), from_texts([""])[0])


def fit(pattern: str, texts: pa.Array) -> np.ndarray:
    """Which texts match the pattern from end to end."""
    return to_numpy(compute.match_substring_regex(texts, f"^(?:{pattern})$", ignore_case=True))


def among(texts: pa.Array, choices: Sequence[str]) -> np.ndarray:
    return to_numpy(compute.is_in(texts, value_set=from_texts(choices)))


def may_contain(texts: pa.Array, characters: bytes) -> bool:
    """Whether any of the bytes occurs: far quicker than looking cell by cell."""
    buffer = texts.buffers()[2]
    content = buffer.to_pybytes() if buffer else b""
    return any(character in content for character in characters)


def distinct(cells: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The different cells as text, and each cell's position among them."""
    if pa.types.is_floating(cells.type):  # NaN is missing, not the name "nan"
        cells = compute.if_else(compute.is_nan(cells), pa.nulls(1, cells.type)[0], cells)
    encoded = compute.dictionary_encode(cells, null_encoding="encode")
    return to_text(encoded.dictionary), to_numpy(encoded.indices)


def select(values: pa.Array, wanted: np.ndarray) -> pa.Array:
    return values.filter(from_numpy(wanted))
