"""Savings: the share that a model saves of what the best constant answer would cost."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.metrics import make_scorer
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.multiclass import unique_labels

from smidgen_host.estimators.costs import settle_costs
from smidgen_host.names import Names
from smidgen_host.problem import Problem
from smidgen_host.quality import measure
from smidgen_host.reference.rows import Rows


def savings_score(
    y_true: Any,
    y_pred: Any,
    *,
    sample_weight: Any = None,
    class_weight: Any = None,
    cost_matrix: Any = None,
    labels: Any = None,
) -> float:
    """1 for no mistakes, 0 for no better than the best constant answer, and negative for worse.

    A wrong answer costs `sample_weight` times `class_weight`, or else `cost_matrix[true][answer]`
    with the classes in sorted order. `labels` lists all the classes, where these rows may lack
    some. The score is NaN if a constant answer costs nothing.
    """
    truths, answers = column_or_1d(y_true), column_or_1d(y_pred)
    check_consistent_length(truths, answers)
    classes = unique_labels(truths, answers, *([] if labels is None else [labels]))
    codes = np.searchsorted(classes, truths)
    costs, matrix = settle_costs(codes, classes, sample_weight, class_weight, cost_matrix)
    rows = Rows(np.empty((len(codes), 0)), codes, costs)
    problem = Problem(rows, Names((), tuple(map(str, classes))), matrix)
    savings = measure(problem, np.searchsorted(classes, answers))["savings"]
    return np.nan if savings is None else savings


def savings_scorer(*, class_weight: Any = None, cost_matrix: Any = None, labels: Any = None) -> Any:
    """For `scoring=`. Under metadata routing it also asks for each row's `sample_weight`."""
    scorer = make_scorer(
        savings_score, class_weight=class_weight, cost_matrix=cost_matrix, labels=labels
    )
    with config_context(enable_metadata_routing=True):
        return scorer.set_score_request(sample_weight=True)
