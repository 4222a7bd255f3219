"""The class of each method and learner, each loaded only when it is asked for."""

from micropython import const

from smidgen_shared.job import Job

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any


def method_class(job: Job) -> "Any":
    if job.method.startswith("csq"):
        from smidgen.methods.query import Query as found
    elif job.method == "costing" and job.matrix:
        from smidgen.methods.matrix import MatrixCosting as found
    elif job.method == "costing":
        from smidgen.methods.costing import Costing as found
    elif job.method == "anomaly":
        from smidgen.methods.anomaly import Anomaly as found
    elif job.method == "qbad":
        from smidgen.methods.qbad import QBad as found
    else:
        from smidgen.methods.costing import Bagging as found
    return found


def learner_class(job: Job) -> "Any":
    if job.learner == "bayes":
        from smidgen.learners.bayes import Bayes as found
    elif job.learner == "boosted-bayes":
        from smidgen.learners.boosted_bayes import BoostedBayes as found
    elif job.learner == "svm":
        from smidgen.learners.svm import Svm as found
    elif job.learner == "linear-tree":
        from smidgen.learners.linear_tree import LinearTree as found
    elif job.method.startswith("csq"):
        from smidgen.learners.regression import RegressionTree as found
    elif job.learner == "nearest":
        from smidgen.learners.nearest import KeepRows as found
    else:
        from smidgen.learners.tree import Tree as found
    return found
