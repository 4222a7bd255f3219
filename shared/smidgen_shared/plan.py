"""The RAM plan: from a budget to the size of the sample, the bins and the trees."""

import struct

from smidgen_shared.job import Job
from smidgen_shared.layout import layout
from smidgen_shared.limits import check_limits
from smidgen_shared.spec import SCALARS, choices, choose, unpack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Python objects around the buffers: headers, attribute tables and generator frames, as measured
# on a 64-bit interpreter. Boards need about half.
OVERHEAD = 3712
NODE_FIELDS = 7
_MOST_STAGES = 32  # of boosted Bayes and the SVM
_HEADROOM = 9600
_FEWEST_ROWS = 64
_CALL_WORK = 4000  # histogram cells that one call to `learn` may spend on fitting


def learners(method: str) -> "list[str]":
    """The learners that a method takes, its default first."""
    if method == "anomaly":
        return ["nearest"]
    if method.startswith("csq"):
        return list("tree linear-tree".split())  # noqa: SIM905
    if method not in ("costing", "bagging", "qbad"):
        return []
    return choices("learner")[: 1 if method == "qbad" else 5]


def float_bits(value: float) -> int:
    return struct.unpack("<I", struct.pack("<f", value))[0]


def plan(method: str, features: int, classes: int, ram: int, options: "dict[str, Any]") -> Job:
    """Settle every setting that `options` leaves open, or say how much RAM the job needs."""
    job = Job()
    job.features, job.classes, job.ram = features, classes, ram
    choose(job, "method", method)
    job.learner = (learners(method) or [""])[0]
    job.input = "f"
    job.vote = "confidence"
    job.background = "widened"
    job.rounds, job.depth, job.leaf_rows = 40, 64, 2
    job.patience, job.calibration = 10000, 1000
    job.seed = job.z = job.drift = job.false_alarms = 0
    job.window = job.step = job.channels = 0
    job.categorical = job.matrix = ()
    if method == "anomaly" or method == "qbad":
        job.false_alarms = 1000
    if method == "anomaly":
        job.rounds = 5
    if _actions(job):
        job.leaf_rows = 8  # or regression would split off single costly rows
    for name, value in options.items():
        if value is not None:
            _set(job, name, value)
    if job.window:  # what the caller counts as features are then channels
        job.channels, job.features = features, 10 * features
        job.step = job.step or job.window // 2
    return _settle(job)


def replan(words: "Any") -> Job:
    """A stored job with no members yet, checked as a caller's settings would be."""
    return _settle(unpack(words))


def _settle(job: Job) -> Job:
    job.trained = 0
    if job.method == "imported":
        raise ValueError("an imported or merged model cannot learn")
    if job.learner not in learners(job.method):
        raise ValueError(
            f"the method {job.method} takes the learners {', '.join(learners(job.method))}"
        )
    check_limits(job)
    _size(job)
    _default(job, "warmup", 2 * max(job.sample, survey_rows(job)))
    _default(job, "rows_per_round", (8 if _actions(job) else 2) * job.sample)  # so as to choose
    return job


def _set(job: Job, name: str, value: "Any") -> None:
    if name == "costs" and job.method != "bagging":
        from smidgen_shared.benefits import matrix_bits

        job.matrix = matrix_bits(value, job.classes)
    elif name not in SCALARS.split()[1:-1] and name != "categorical":
        raise TypeError(f"unknown option {name}")
    elif choices(name):
        choose(job, name, value)
    elif name == "z":
        if not 0 <= value < 3.4e38:
            raise ValueError(f"z must be a finite number, zero or more, not {value}")
        job.z = float_bits(value)
    elif name == "false_alarms":
        from smidgen_shared.rates import stored_rate

        job.false_alarms = stored_rate(value)
    elif name == "drift":
        job.drift = int(bool(value))
    elif name == "categorical":
        job.categorical = tuple(sorted(set(value)))
    else:
        setattr(job, name, value)


def _default(job: Job, name: str, value: int) -> bool:
    """Set a setting unless the user did. Return whether it is the plan's to change."""
    free = not hasattr(job, name)
    if free:
        setattr(job, name, value)
    return free


def _size(job: Job) -> None:
    """Bins and leaves get no more than the rows can support; rows get whatever is left."""
    # Leave room, where there is any, for the code that saves the model and for the link.
    spare = min(job.ram * 3 // 10, _HEADROOM)
    room = job.ram - spare - spare // 4 * (job.learner == "nearest")  # which has more code
    rows = room * 5 // 8 // (job.features * 3 // 4 + 12 + 4 * _actions(job))
    bins = 64
    while bins > 16 and bins * (40 if job.has_tables() else 22) > rows:
        bins //= 2
    if job.features * bins * (4 + 4 * job.classes * job.has_tables()) > room // 2:
        bins //= 2
    if job.learner == "nearest":
        bins = 8  # it has none
    leaves = room // (job.rounds * 4 * (2 + job.leaf_votes()))
    if job.classes == 2 and job.method != "qbad":
        leaves = min(leaves * 3 // 10, rows // 24)
    else:  # many regions to tell apart
        leaves = min(
            leaves * (4 if job.classes == 2 else 5) // 10, rows // (20 if _actions(job) else 6)
        )
    if job.learner in ("stump", "nearest") or job.has_tables():
        job.leaves = 2
    free_bins = _default(job, "bins", bins)
    free_leaves = _default(job, "leaves", max(4, min(leaves, 64)))
    # More stored rows than this add little to a detector.
    fewest, most = (
        (8, max(8, 800 // job.rounds)) if job.learner == "nearest" else (_FEWEST_ROWS, 4095)
    )
    most = min(most, 12000 // max(1, _actions(job)))
    free_sample = _default(job, "sample", fewest)
    _default(
        job, "tries", job.features if job.leaves == 2 else min(job.features, job.features // 2 + 3)
    )
    while ram_used(job) > job.ram:
        if free_leaves and job.leaves > 4:
            job.leaves -= 1
        elif free_bins and job.bins > 8:
            job.bins //= 2
        else:
            needed = ram_used(job)
            raise ValueError(f"this job needs at least {needed} bytes of RAM, not {job.ram}")
    step = 2048 if free_sample else 0
    while step:
        job.sample += step
        if job.sample > most or ram_used(job) > room:
            job.sample -= step
        step //= 2


def buffers(job: Job) -> "list[tuple[str, int, int]]":
    """Every buffer that training allocates: its name, item size and item count."""
    slots = job.sample + 1  # the runner-up sets Z
    tree_words = job.leaves * (2 + job.leaf_votes())
    parts = [(tag, size, n or job.rounds * tree_words) for tag, size, n in layout(job, True)]
    parts += [
        ("sample", 1, max(slots * _row_width(job), 4 * job.features)),
        ("priorities", 4, max(slots, survey_rows(job) + 2)),
        ("numbers", 4, max(slots, survey_rows(job))),
        ("entries", 4, max(slots, survey_rows(job))),
        ("histogram", 4, (job.bins + 2) * (job.classes + _actions(job))),
    ]
    if job.learner != "nearest" and not job.has_tables():
        parts.append(("nodes", 2, 2 * job.leaves * NODE_FIELDS))
    if job.method != "costing" or job.has_tables():
        from smidgen_shared.scratch import scratch

        parts += scratch(job)
    return sorted(parts, key=lambda part: -part[1] * part[2])  # the largest find room first


def _actions(job: Job) -> int:
    """How many costs a sampled row keeps: only query learning keeps any."""
    return job.classes * job.method.startswith("csq")


def _row_width(job: Job) -> int:
    packed = job.packed() and job.learner != "nearest"
    return job.features + packed >> packed


def survey_rows(job: Job) -> int:
    """How many whole rows of keys fit in the sample's memory. They set the edges."""
    if job.learner == "nearest":  # which borrows the members' memory
        return min(200, job.rounds * job.sample // 4)
    return max(1, (job.sample + 1) * _row_width(job) // (4 * job.features))


def row_bytes(job: Job) -> int:
    """What even a model that only predicts holds beside its sections: a row, votes, a window."""
    size = 16 * job.features + 32 * job.classes + 1024 * bool(job.false_alarms)
    size += 8 * job.features * (job.learner == "linear-tree")
    if job.window:
        size += job.window * (4 * job.channels + 5) + 6 * job.features + 16 * job.classes + 1280
    return size


def ram_used(job: Job) -> int:
    objects = OVERHEAD + 80 * len(job.matrix) + (1792 + 32 * job.classes) * bool(_actions(job))
    objects += (512 + 4 * job.classes) * job.has_tables()
    return objects + row_bytes(job) + sum(size * count for _, size, count in buffers(job))


def schedule(job: Job, rows: int, surveying: bool) -> "tuple[int, int]":
    """Of `rows` live rows, how many at the end go to fitting, and the work that each does.

    Work is counted in histogram cells, and bounded from above, so that the schedule depends on
    the job alone and the reference can follow it.
    """
    scans = 4 if surveying or job.has_tables() or job.learner == "nearest" else 2 * job.leaves
    if not surveying and job.has_tables() and job.learner != "bayes":
        scans = _MOST_STAGES * (job.classes + 4) + _MOST_STAGES * 48 // job.features + 1
    elif not surveying and _actions(job):
        scans = (3 * scans + 64 // job.features) * job.classes
    work = scans * job.features * (job.sample + 2 * job.bins * job.classes + 200) + 28 * job.sample
    if surveying:
        work = 32 * survey_rows(job) * job.features
    work += 3 * _CALL_WORK
    pause = min(work // _CALL_WORK + 1, rows // 2)
    return pause, work // pause + 1
