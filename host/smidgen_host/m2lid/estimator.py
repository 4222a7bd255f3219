"""M2LID with scikit-learn's conventions."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from smidgen_host.errors import UserError
from smidgen_host.m2lid.graphs import Graphs
from smidgen_host.m2lid.inputs import as_labels, as_tasks, as_views, column_names, kinds
from smidgen_host.m2lid.neighbours import nearest
from smidgen_host.m2lid.solver import Solver
from smidgen_host.m2lid.tasks import flag_top, rows_by_task
from smidgen_host.m2lid.views import make_view


class M2LID(BaseEstimator):
    """Finds a rare class across tasks (machines) and views (sensors), from a few labels.

        model = M2LID(rare_share=0.05).fit([vibration, current], y, task=machine)
        model.transduction_  # y, filled in
        model.predict([new_vibration, new_current], task=new_machine)

    `rare_share` of each task's unlabelled rows are flagged. `alpha` makes the views agree on rows,
    `beta` makes the tasks agree on features, `gamma` ties predictions to the labels, and
    `coupling`, the slides' lambda, makes predictions unsure on borders. Descent stops when a sweep
    changes the predictions by less than `tol`, or after `max_iter` sweeps.

    After `fit`: `transduction_` and `scores_` for each row; `hub_`, `authority_`, `border_` and
    `view_scores_` as row x view; `objective_` before the first sweep and after each; `n_iter_`.
    """

    def __init__(
        self,
        rare_share: float = 0.05,
        *,
        n_neighbors: int = 20,
        alpha: float = 0.1,
        beta: float = 10,
        gamma: float = 0.03,
        coupling: float = 0.1,
        max_iter: int = 10,
        tol: float = 1e-3,
        random_state: int = 0,
    ) -> None:
        self.rare_share, self.n_neighbors = rare_share, n_neighbors
        self.alpha, self.beta, self.gamma, self.coupling = alpha, beta, gamma, coupling
        self.max_iter, self.tol, self.random_state = max_iter, tol, random_state

    def fit(self, X: Any, y: Any, task: Any = None) -> Self:
        """`X` is a dense or sparse matrix, or a list with one for each view.

        `y` holds 1 for rare, 0 for common, and -1 or NaN for unlabelled. `task` names each row's.
        """
        self._check_settings()
        views, seed = as_views(X), self.random_state
        labels = as_labels(y, views[0].shape[0])
        self.tasks_, tasks = as_tasks(task, len(labels))
        self._columns = column_names(X)
        self._kinds, self._members = kinds(views), rows_by_task(tasks)
        self._views = [make_view(values, tasks, seed) for values in views]
        self.points_, links = self._encode(views, tasks)
        graphs = Graphs(self.points_, links, tasks, self.n_neighbors, seed)
        solver = Solver(graphs, labels, self.alpha, self.beta, self.gamma, self.coupling)
        self.objective_ = [solver.objective()]
        for _ in range(self.max_iter):
            change = solver.sweep()
            self.objective_.append(solver.objective())
            if change < self.tol:
                break
        self.n_iter_ = len(self.objective_) - 1
        self._keep(solver)
        self.transduction_ = flag_top(self.scores_, labels, tasks, self.rare_share)
        return self

    def fit_predict(self, X: Any, y: Any, task: Any = None) -> np.ndarray:
        return self.fit(X, y, task).transduction_

    def decision_function(self, X: Any, task: Any = None) -> np.ndarray:
        """Scores for new rows of known tasks. Above zero means rare."""
        check_is_fitted(self)
        views = as_views(X)
        if kinds(views) != self._kinds:
            raise UserError(f"The views must be as in fit: {'; '.join(self._kinds)}.")
        for given, known in zip(column_names(X), self._columns, strict=True):
            if given and known and given != known:
                raise UserError(f"A view has the columns {given}, but in fit it had {known}.")
        tasks = self._known_tasks(task, views[0].shape[0])
        points, links = self._encode(views, tasks)
        total = np.zeros(len(tasks))
        for number, rows in enumerate(rows_by_task(tasks)):
            members = self._members[number]
            count = min(self.n_neighbors, len(members))
            for view in range(len(views) if len(rows) else 0):
                found = nearest(self.points_[view][members], points[view][rows], count)[1]
                total[rows] += self.view_scores_[members[found], view].mean(axis=1)
                total[rows] += links[view][rows] @ self._feature_scores[view][number]
        return total / (2 * len(views)) - self.thresholds_[tasks]

    def predict(self, X: Any, task: Any = None) -> np.ndarray:
        return (self.decision_function(X, task) > 0).astype(np.int64)

    def _encode(self, views: list[Any], tasks: np.ndarray) -> tuple[list[Any], list[Any]]:
        points = [view.points(rows, tasks) for view, rows in zip(self._views, views, strict=True)]
        return points, [view.links(rows) for view, rows in zip(self._views, points, strict=True)]

    def _keep(self, solver: Solver) -> None:
        graphs, evidence = solver.graphs, solver.evidence()
        self.hub_, self.authority_, self.border_, self.view_scores_ = (
            graphs.by_view(vector).T for vector in (solver.h, solver.a, solver.border, evidence)
        )
        self.scores_ = (solver.view_weights().T * self.view_scores_).sum(axis=1)
        self._feature_scores = graphs.by_task(evidence)
        # A new row's score is smoother than a fitted row's, so thresholds come from the same rule.
        instances, features = np.split(evidence, [graphs.instances])
        as_new = graphs.by_view(graphs.near @ instances + graphs.links @ features).mean(axis=0) / 2
        self.thresholds_ = np.array(
            [np.quantile(as_new[rows], 1 - self.rare_share) for rows in self._members]
        )

    def _known_tasks(self, task: Any, rows: int) -> np.ndarray:
        names, tasks = as_tasks(task, rows)
        if task is None:
            if len(self.tasks_) > 1:
                raise UserError("This model has several tasks: pass task= for the new rows.")
            return tasks
        numbers = {name: number for number, name in enumerate(self.tasks_)}
        if unknown := [name for name in names if name not in numbers]:
            raise UserError(f"Task {unknown[0]!r} is new. Fit again with its rows, unlabelled.")
        return np.array([numbers[name] for name in names])[tasks]

    def _check_settings(self) -> None:
        if not 0 < self.rare_share < 1:
            raise UserError(f"rare_share must lie between 0 and 1, not {self.rare_share}.")
        if not isinstance(self.n_neighbors, Integral) or self.n_neighbors < 1:
            raise UserError(f"n_neighbors must be a whole number from 1, not {self.n_neighbors}.")
        weights = np.array([self.alpha, self.beta, self.coupling, self.gamma])
        if not (np.isfinite(weights).all() and weights.min() >= 0 and self.gamma > 0):
            raise UserError("gamma must be above 0, and alpha, beta and coupling 0 or more.")
