"""A job: every setting that decides a model's bytes, and how those settings are stored."""

from array import array

# A choice is stored as its position, so these only ever grow at the end.
CHOICES = {
    "method": ("costing", "bagging", "csq-cu", "csq-ci", "qbad", "anomaly", "imported"),
    "learner": ("tree", "stump", "bayes", "boosted-bayes", "svm", "linear-tree", "nearest"),
    "input": ("f", "h"),
    "vote": ("confidence", "sign"),
    "background": ("widened", "marginals"),
}
# fmt: off
SCALARS = (
    "method", "learner", "input", "vote", "background", "features", "classes", "ram", "rounds",
    "seed", "bins", "sample", "leaves", "depth", "tries", "leaf_rows", "z", "warmup",
    "rows_per_round", "drift", "calibration", "false_alarms", "window", "step", "channels",
    "trained",
)
# fmt: on
LISTS = ("categorical", "matrix")


class Job:
    """Settings, all of them integers, names or tuples of integers. `plan.plan` fills one in."""

    method: str
    learner: str
    input: str  # typecode of the rows that the board is given
    vote: str
    background: str  # where Q-bad's synthetic rows come from
    features: int
    classes: int
    ram: int
    rounds: int
    seed: int
    bins: int  # per feature, counting those for missing and out-of-range values
    sample: int  # rows that a member learns from at most: the paper's m
    leaves: int
    depth: int
    tries: int  # features tried at each split
    leaf_rows: int  # fewest rows in a leaf
    z: int  # float32 bits of the paper's fixed Z, or 0 to find Z in each pass
    warmup: int  # rows that set the edges when learning live
    rows_per_round: int
    drift: int  # 1 to go on learning once the ensemble is full
    calibration: int  # rows that set a detector's threshold
    false_alarms: int  # per million
    window: int  # samples per window, or 0 when rows are features already
    step: int
    channels: int
    trained: int  # members fitted so far, counting those since replaced
    categorical: "tuple[int, ...]"  # positions of the features that are category codes
    matrix: "tuple[int, ...]"  # float32 bits of the cost of [true class][answer], or empty

    def choose(self, name: str, value: str) -> None:
        value = {"float32": "f", "int16": "h"}.get(value, value)
        if value not in CHOICES[name]:
            raise ValueError(f"{name} must be one of {', '.join(CHOICES[name])}, not {value}")
        setattr(self, name, value)

    def leaf_votes(self) -> int:
        """Classes that a leaf votes for."""
        return 1 if self.vote == "sign" else min(self.classes - 1, 2)

    def members(self) -> int:
        return min(self.trained, self.rounds)

    def has_tables(self) -> bool:
        return self.learner in ("bayes", "boosted-bayes", "svm")

    def layers(self) -> int:
        """Tables that a model keeps: under the confidence vote its members add into one."""
        return self.rounds if self.vote == "sign" else 1

    def pack(self) -> "array[int]":
        words = array("I")
        for name in SCALARS:
            value = getattr(self, name)
            words.append(CHOICES[name].index(value) if name in CHOICES else value)
        for name in LISTS:
            items = getattr(self, name)
            words.extend(array("I", (len(items),) + items))
        return words


def unpack(words: "array[int]") -> Job:
    """Undo `Job.pack`. Only the shape is checked here; `validate` checks the values."""
    job = Job()
    at = len(SCALARS)
    try:
        for position, name in enumerate(SCALARS):
            value = words[position]
            setattr(job, name, CHOICES[name][value] if name in CHOICES else value)
        for name in LISTS:
            start = at + 1
            at = start + words[at]
            setattr(job, name, tuple(words[start:at]))
    except (IndexError, OverflowError):
        at = -1
    if at != len(words):
        raise ValueError("damaged model: unknown settings")
    return job
