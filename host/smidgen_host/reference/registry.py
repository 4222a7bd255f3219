"""The class of each method and learner."""

from importlib import import_module
from typing import Any

from smidgen_shared.job import Job

_METHODS = {
    "costing": "costing.Costing",
    "bagging": "costing.Bagging",
    "anomaly": "anomaly.Anomaly",
    "qbad": "qbad.QBad",
}
_LEARNERS = {
    "tree": "tree.Tree",
    "stump": "tree.Tree",
    "bayes": "bayes.Bayes",
}


def method_class(job: Job) -> Any:
    return _load("methods." + _METHODS[job.method])


def learner_class(job: Job) -> Any:
    return _load("learners." + _LEARNERS[job.learner])


def _load(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(import_module(f"{__package__}.{module}"), name)
