"""The range of every setting. Kernels rely on these to stay within 32 bits."""

from smidgen_shared.job import Job

_MOST = (1 << 30) - 1
# fmt: off
_RANGES = (
    ("features", 1, 1024), ("classes", 2, 64), ("ram", 0, _MOST), ("rounds", 1, 1024),
    ("seed", 0, _MOST), ("bins", 8, 128), ("sample", 4, 4095), ("leaves", 2, 1024),
    ("depth", 1, 64), ("tries", 1, 1024), ("leaf_rows", 1, 4095), ("z", 0, 0x7F7FFFFF),
    ("warmup", 8, 1 << 28), ("rows_per_round", 8, 1 << 28), ("drift", 0, 1),
    ("calibration", 8, 16384), ("false_alarms", 0, 500000), ("window", 0, 1024),
    ("step", 0, 1 << 20), ("channels", 0, 1024), ("trained", 0, _MOST),
)
# fmt: on


def check_limits(job: Job) -> None:
    """Refuse a job with a setting out of range. Settings not yet made are passed over."""
    for name, low, high in _RANGES:
        value = getattr(job, name, low)
        if not (isinstance(value, int) and low <= value <= high):
            raise ValueError(f"{name} must be a whole number from {low} to {high}, not {value}")
    bins = getattr(job, "bins", 8)
    if bins & (bins - 1):
        raise ValueError("bins must be a power of two")
    for position in job.categorical:
        if not (isinstance(position, int) and 0 <= position < job.features):
            raise ValueError(f"categorical must list feature positions, not {position}")
