"""A detector's thresholds, from its false-alarm rate."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RATE_UNIT = 100_000  # rates are stored as whole numbers of this many
TOP_SCORES = 1024  # a detector keeps this many of its calibration scores, highest first
FIT_CALIBRATION = 4000  # about how many rows `fit` calibrates on
MOST_SCORE = 0xFFFF  # a row outside the fences scores above this


def stored_rate(rate: float) -> int:
    if not (isinstance(rate, float) and 0.0000099 < rate <= 0.25):
        raise ValueError(f"false_alarms must be from 0.00001 to 0.25, not {rate}")
    return int(rate * RATE_UNIT + 0.5)


def adjusted_rate(job: "Any", rate: float) -> int:
    if job.method == "imported":
        raise ValueError("false_alarms cannot change in an imported model, which has one threshold")
    return stored_rate(rate)


def fence_slack(job: "Any") -> int:
    """How many halves of its training range a number may stray. Trees cannot judge how far."""
    return 1 if job.method == "qbad" else 8


def threshold(calibration: "Any", rate: int) -> int:
    """`calibration` is a count of rows and then their top scores. Alarm above what this returns.

    A new normal row beats the k-th highest of n scores with probability k / (n + 1).
    """
    rows = int(calibration[0])
    rank = (rate * (rows + 1) + RATE_UNIT // 2) // RATE_UNIT
    return int(calibration[max(1, min(rank, TOP_SCORES))]) if rows else MOST_SCORE


def calibration_cutoff(rows: int, block: int, most: int) -> int:
    """Of this many rows, `fit` calibrates on those whose draw is at most what this returns."""
    if block:
        rows, most = rows // 3, 0x3FFFFFFF
    if rows <= FIT_CALIBRATION:
        return most
    return min(most, 0x3FFFFFFF // rows * FIT_CALIBRATION)


def alarm_limit(rows: int, rate: int) -> int:
    """More alarms than this in a round mean that something has changed."""
    return 3 * rows * rate // RATE_UNIT + 3


def calibration_block(job: "Any", rows: int) -> int:
    """Overlapping windows are near copies, so `fit` holds out every third run of this many."""
    if job.step >= job.window:
        return 0
    return max(1, min(16 * job.window // job.step, rows // 9))
