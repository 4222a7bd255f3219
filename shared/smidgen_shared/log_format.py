"""The binary log of rows that a board writes. See docs/sensors.md."""

import struct

MAGIC = b"SMGL"
HEAD_BYTES = 12
UNLABELLED = 255  # a record's first byte is its label, or one of these
GAP = 254
_VERSION = 1
_SHAPE = "<4sBBBxI"


def log_head(features: int, typecode: str, costs: bool) -> bytes:
    if not (isinstance(features, int) and 0 < features <= 1024) or typecode not in ("f", "h"):
        raise ValueError("a log takes 1 to 1024 features, as float32 or int16")
    return struct.pack(_SHAPE, MAGIC, _VERSION, ord(typecode), int(costs), features)


def read_log_head(head: bytes) -> "tuple[int, str, bool]":
    """Undo `log_head`."""
    if len(head) < HEAD_BYTES or head[:4] != MAGIC:
        raise ValueError("not a Smidgen log")
    _, version, typecode, costs, features = struct.unpack(_SHAPE, head)
    if version != _VERSION:
        raise ValueError(f"log format {version} needs a newer Smidgen")
    settings = features, chr(typecode), bool(costs)
    log_head(*settings)
    return settings
