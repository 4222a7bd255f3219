"""From a table and the command's options to a problem, and to rows held out for testing."""

from argparse import Namespace
from collections.abc import Sequence

import numpy as np

from smidgen_host.cli.console import say
from smidgen_host.cli.costs import (
    action_costs,
    class_prices,
    cost_column,
    cost_matrix,
    taken_costs,
)
from smidgen_host.cli.holding_out import hold_out
from smidgen_host.cli.windowing import in_windows, log_columns
from smidgen_host.errors import UserError
from smidgen_host.names import Names
from smidgen_host.problem import DETECTOR_CLASSES, DETECTORS, Problem, matrix_prices
from smidgen_host.reference.rows import Rows
from smidgen_host.tables import Column, Table, match_label, read_table
from smidgen_host.tables.spelling import truth_of

_MOST_CLASSES = 64
_MOST_FEATURES = 1024
NORMAL_NAMES = ("0", "normal", "ok", "no", "false", "good", "healthy", "benign")


def listed(table: Table, values: Sequence[str]) -> list[str]:
    """The columns in repeated options such as "a,b". A name may itself hold a comma."""
    names: list[str] = []
    for value in values:
        names += [value] if value in table.names else filter(str.strip, value.split(","))
    return [table.find(name) for name in names]


def choose_inputs(
    table: Table, args: Namespace, roles: Sequence[str | None]
) -> tuple[list[Column], dict[str, str]]:
    """The input columns, and why others were left out. Tells the user both."""
    exclude = [table.find(name) for name in roles if name] + listed(table, args.ignore)
    columns, left_out = table.choose_inputs(
        exclude, listed(table, args.use), listed(table, args.categorical)
    )
    for name, reason in left_out.items():
        say(f"Not an input: {name} ({reason}; --use makes it one)")
    if not 0 < len(columns) <= _MOST_FEATURES:
        raise UserError(
            f"{table.path} has {len(columns)} input columns; Smidgen takes 1 to {_MOST_FEATURES:,}."
        )
    for kind, is_number in (("Numbers", True), ("Categories", False)):
        if names := [c.name for c in columns if (c.categories is None) == is_number]:
            more = f" and {len(names) - 60} more" if len(names) > 60 else ""
            say(f"{kind}: {', '.join(names[:60])}{more}")
    return columns, left_out


class Source:
    """The table that a command was given, as its options describe it."""

    def __init__(self, args: Namespace) -> None:
        self.args = args
        self.table = read_table(args.data)
        self.cost_columns = listed(self.table, [args.cost] if args.cost else [])
        self.by_action = bool(args.action) or len(self.cost_columns) > 1
        usual = "csq-cu" if self.by_action else "costing" if args.label else "anomaly"
        self.method: str = args.method or usual
        self.detects = self.method in DETECTORS
        self._check_roles()
        roles = [args.label, args.action, args.group, getattr(args, "time", None)]
        roles += self.cost_columns + log_columns(self.table)
        if self.by_action:
            costs, actions = self._actions(self.table)
            columns, self.left_out = choose_inputs(self.table, args, roles)
            names = Names(tuple(columns), tuple(actions))
            problem = Problem.of_actions(self.table.matrix(columns), costs, names)
        else:
            problem = self._labelled(roles)
        self.problem, self._table_rows = self._windowed(problem, self.table)

    def _windowed(self, problem: Problem, table: Table) -> tuple[Problem, np.ndarray | slice]:
        """The problem to learn from, and the table's row for each of its rows."""
        args = self.args
        if args.window is not None:
            return in_windows(problem, table, args.window, args.step, args.group)
        if args.step is not None:
            raise UserError("--step needs --window.")
        return problem, slice(None)

    def _labelled(self, roles: Sequence[str | None]) -> Problem:
        args = self.args
        labels, classes = (
            self._anomalies(self.table) if self.detects else self._classes(self.table, args.label)
        )
        if not self.detects:
            counts = np.bincount(labels[labels >= 0], minlength=len(classes))
            sizes = (f"{name} ({rows:,})" for name, rows in zip(classes, counts, strict=True))
            say(f"Classes, from 0: {', '.join(sizes)}")
        self.matrix = cost_matrix(args.costs, classes) if args.costs else None
        self.prices = self._prices(classes)
        costs = self._costs(self.table, labels)
        columns, self.left_out = choose_inputs(self.table, args, roles)
        rows = Rows(self.table.matrix(columns), labels, costs)
        return Problem(rows, Names(tuple(columns), tuple(classes)), self.matrix)

    def split(self) -> tuple[Problem, Problem, str]:
        """Rows to train on, rows to test on, and how they were chosen."""
        args, train = self.args, self.problem
        if args.test:
            table = read_table(args.test)
            test, how = self._windowed(self._test_file(table), table)[0], f"the rows of {args.test}"
            how += ", which it also learned from" * args.test.samefile(args.data)
        else:
            classifies = not (self.detects or self.by_action)
            held_out, how = hold_out(
                args, self.table, self.left_out, self._table_rows, train.rows.labels, classifies
            )
            if held_out.all() or not held_out.any():
                raise UserError(
                    f"{self.table.path} has too few rows to hold out {how}. Give --test."
                )
            train, test = train.split(held_out)
        if args.label:
            for label in np.setdiff1d(self.problem.rows.labels, test.rows.labels):
                name = ("normal", "anomalous")[label] if self.detects else test.names.classes[label]
                say(f"No held-out row is {name!r}, so the results say nothing about those.")
        return self.trainable(train), test, how

    def trainable(self, problem: Problem) -> Problem:
        if not self.detects or not self.args.label:
            return problem
        normal = problem.normal_rows()
        say(f"Learning from the {len(normal):,} normal rows of {len(problem):,}")
        return normal

    def _check_roles(self) -> None:
        args = self.args
        if not self.detects and (args.false_alarms or args.normal):
            raise UserError("--false-alarms and --normal are for detectors: add --method anomaly.")
        if not self.by_action:
            if not args.label and (not self.detects or args.cost or args.costs or args.class_cost):
                needs = "Costs need" if self.detects else f"{self.method} needs"
                raise UserError(f"{needs} a label: name its column with --label.")
        elif args.label:
            raise UserError("Costs of actions take the place of --label: move it to --ignore.")
        elif args.action and len(self.cost_columns) != 1:
            raise UserError("--action needs --cost with one column: what that action cost.")
        elif len(set(self.cost_columns)) < len(self.cost_columns):
            raise UserError("--cost names a column twice.")

    def _actions(
        self, table: Table, known: Sequence[str] | None = None
    ) -> tuple[np.ndarray, Sequence[str]]:
        """Each row's cost for each action, and the names of the actions."""
        if not self.args.action:
            return action_costs(table, self.cost_columns), self.cost_columns
        taken, actions = self._classes(table, self.args.action, known)
        if len(actions) < 2:
            raise UserError(f"Every row took the action {actions[0]!r}, so there is no choice.")
        return taken_costs(table, self.cost_columns[0], taken, len(actions)), actions

    def _labels(
        self, table: Table, column: str, known: Sequence[str] | None = None
    ) -> tuple[np.ndarray, list[str]]:
        """Raw samples may be unlabelled in places."""
        if self.args.window and not self.by_action:
            return table.labels(column, known)
        return table.complete_labels(column, known)

    def _classes(
        self, table: Table, column: str, known: Sequence[str] | None = None
    ) -> tuple[np.ndarray, Sequence[str]]:
        labels, classes = self._labels(table, column, known)
        if known and len(classes) > len(known):
            row = int(np.argmax(labels >= len(known)))
            raise UserError(
                f"{table.where(row)}: class {classes[labels[row]]!r} is not in {self.table.path}."
            )
        if len(classes) > 2 and None not in map(truth_of, classes):
            raise UserError(
                f"{table.find(column)!r} spells yes and no in several ways: {', '.join(classes)}. "
                "Keep one spelling of each."
            )
        if len(classes) > _MOST_CLASSES:
            raise UserError(
                f"{table.find(column)!r} has {len(classes):,} different values; "
                f"Smidgen tells at most {_MOST_CLASSES} classes apart. Is it the label?"
            )
        return labels, classes

    def _anomalies(self, table: Table) -> tuple[np.ndarray, Sequence[str]]:
        """1 for each row that its label calls anything but normal."""
        if not self.args.label:
            return np.zeros(len(table), np.int8), DETECTOR_CLASSES
        codes, classes = self._labels(table, self.args.label)
        names = [self.args.normal] if self.args.normal else NORMAL_NAMES
        normal = {match_label(name, classes) for name in names} - {None}
        if len(normal) > 1 or (not normal and table is self.table):
            raise UserError(
                f"Which of {', '.join(classes[:12])} in {table.find(self.args.label)!r} is normal? "
                "Name it with --normal."
            )
        return np.where(codes < 0, -1, codes != next(iter(normal), -1)).astype(
            np.int8
        ), DETECTOR_CLASSES

    def _prices(self, classes: Sequence[str]) -> np.ndarray:
        if self.matrix is None:
            return class_prices(self.args.class_cost, classes)
        if (self.matrix.min(axis=1) < self.matrix.diagonal()).any():
            raise UserError(f"{self.args.costs}: a wrong answer costs less than the right one.")
        return matrix_prices(self.matrix)

    def _costs(self, table: Table, labels: np.ndarray) -> np.ndarray:
        costs = cost_column(table, self.args.cost) if self.args.cost else self.prices[labels]
        return costs[:, None]

    def _test_file(self, table: Table) -> Problem:
        names = self.problem.names
        if self.by_action:
            costs = self._actions(table, names.classes)[0]
            return Problem.of_actions(table.matrix(names.columns), costs, names)
        if self.detects:
            labels = self._anomalies(table)[0]
        else:
            labels = self._classes(table, self.args.label, names.classes)[0]
        rows = Rows(table.matrix(names.columns), labels, self._costs(table, labels))
        return Problem(rows, names, self.matrix)
