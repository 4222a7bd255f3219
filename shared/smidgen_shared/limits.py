"""The range of every setting. Kernels rely on these to stay within 32 bits."""

from smidgen_shared.job import Job

_MOST = (1 << 30) - 1


def check_limits(job: Job) -> None:
    """Refuse a job with a setting out of range. Settings not yet made are passed over."""
    if job.window:
        _check(job, "window", 4, 1024)
        _check(job, "channels", 1, 102)
        _check(job, "step", 1, 1 << 20)
        if job.features != 10 * job.channels or job.categorical:
            raise ValueError("a window takes channels of numbers, and no categories")
    elif job.step or job.channels:
        raise ValueError("step and channels need a window")
    _check(job, "features rounds tries", 1, 1024)
    _check(job, "classes", 2, 64)
    _check(job, "ram seed trained patience", 0, _MOST)
    _check(job, "bins", 8, 128)
    _check(job, "sample", 4, 4095)
    _check(job, "leaves", 2, 1024)
    _check(job, "depth leaf_rows", 1, 255)
    _check(job, "z", 0, 0x7F7FFFFF)
    _check(job, "warmup rows_per_round", 8, 1 << 28)
    _check(job, "drift", 0, 1)
    _check(job, "calibration", 8, 4096)
    _check(job, "false_alarms", 0, 25000)
    bins = getattr(job, "bins", 8)
    if bins & (bins - 1):
        raise ValueError("bins must be a power of two")
    detects = job.method == "anomaly" or job.method == "qbad"
    if job.method != "imported" and detects != bool(job.false_alarms):
        raise ValueError("false_alarms is a setting of detectors, and they need it")
    if job.false_alarms and (job.classes != 2 or job.z or job.matrix or job.has_tables()):
        raise ValueError("a detector takes no classes, costs or z, and no learner with tables")
    if (job.learner == "nearest") != (job.method == "anomaly"):
        raise ValueError("only the anomaly method has the nearest learner, and it has no other")
    if job.matrix and (len(job.matrix) != job.classes**2 or max(job.matrix) >> 23 > 254):
        raise ValueError("each of the costs must be a finite number, zero or more")
    if job.learner == "linear-tree" and (
        job.vote == "sign" or getattr(job, "leaves", 0) * job.classes > 10000
    ):
        raise ValueError("linear-tree takes no sign vote, and at most 10000 leaves times classes")
    for position in job.categorical:
        if not (isinstance(position, int) and 0 <= position < job.features):
            raise ValueError(f"categorical must list feature positions, not {position}")


def _check(job: Job, names: str, low: int, high: int) -> None:
    for name in names.split():
        value = getattr(job, name, low)
        if not (isinstance(value, int) and low <= value <= high):
            raise ValueError(f"{name} must be a whole number from {low} to {high}, not {value}")
