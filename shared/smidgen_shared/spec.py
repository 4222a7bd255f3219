"""A job as the words that a model file and the link carry."""

from array import array

from smidgen_shared.job import Job

# Lists of names are strings, because each string in a tuple costs MicroPython two allocations.
SCALARS = (
    "method learner input vote background features classes ram rounds seed bins sample leaves "
    "depth tries leaf_rows z warmup rows_per_round drift patience calibration false_alarms "
    "window step channels trained"
)
LISTS = "categorical matrix"


def choices(name: str) -> "list[str]":
    """What a setting can be, unless it is a number. It is stored as its position here."""
    return {
        "method": "costing bagging csq-cu csq-ci qbad anomaly csq-random imported",
        "learner": "tree stump bayes boosted-bayes svm linear-tree nearest",
        "input": "f h",
        "vote": "confidence sign",
        "background": "widened marginals",
    }.get(name, "").split()


def choose(job: Job, name: str, value: str) -> None:
    value = {"float32": "f", "int16": "h"}.get(value, value)
    if value not in choices(name):
        raise ValueError(f"{name} must be one of {', '.join(choices(name))}, not {value}")
    setattr(job, name, value)


def pack(job: Job) -> "array[int]":
    words = array("I")
    for name in SCALARS.split():
        value = getattr(job, name)
        words.append(choices(name).index(value) if isinstance(value, str) else value)
    for name in LISTS.split():
        items = getattr(job, name)
        words.extend(array("I", (len(items),) + items))
    return words


def unpack(words: "array[int]") -> Job:
    """Undo `pack`. Only the shape is checked here; `limits` checks the values."""
    job = Job()
    at = 0
    try:
        for name in SCALARS.split():
            setattr(job, name, choices(name)[words[at]] if choices(name) else words[at])
            at += 1
        for name in LISTS.split():
            start = at + 1
            at = start + words[at]
            setattr(job, name, tuple(words[start:at]))
    except (IndexError, OverflowError):
        at = -1
    if at != len(words):
        raise ValueError("damaged model: unknown settings")
    return job
