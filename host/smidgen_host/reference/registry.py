"""The class of each method and learner."""

from importlib import import_module
from typing import Any

from smidgen_shared.job import Job

_METHODS = {
    "costing": "costing.Costing",
    "bagging": "costing.Bagging",
    "csq-cu": "query.Query",
    "csq-ci": "query.Query",
    "csq-random": "query.Query",
    "anomaly": "anomaly.Anomaly",
    "qbad": "qbad.QBad",
}
_LEARNERS = {
    "tree": "tree.Tree",
    "stump": "tree.Tree",
    "bayes": "bayes.Bayes",
    "boosted-bayes": "boosted_bayes.BoostedBayes",
    "svm": "svm.Svm",
    "linear-tree": "linear_tree.LinearTree",
}


def method_class(job: Job) -> Any:
    if job.method == "costing" and job.matrix:
        return _load("methods.matrix.MatrixCosting")
    return _load("methods." + _METHODS[job.method])


def learner_class(job: Job) -> Any:
    if job.method.startswith("csq") and job.learner == "tree":
        return _load("learners.regression.RegressionTree")
    return _load("learners." + _LEARNERS[job.learner])


def _load(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(import_module(f"{__package__}.{module}"), name)
