"""A table with a handful of labels, as `label` and `distil` read it."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from fnmatch import fnmatchcase

import numpy as np

from smidgen_host.cli import options
from smidgen_host.cli.console import say
from smidgen_host.cli.costs import find_class
from smidgen_host.cli.reading import NORMAL_NAMES, choose_inputs
from smidgen_host.errors import UserError
from smidgen_host.fleet.labelling import Labelling, fill_labels
from smidgen_host.m2lid.tasks import RARE, UNLABELLED
from smidgen_host.names import Names
from smidgen_host.tables import Column, Table, match_label, read_table

_USUAL_SHARE = 0.05
_MOST_CATEGORIES = 16  # the commonest of a column; the others look alike
_FEWEST_TASK_ROWS = 5  # on average
_MOST_CELLS = 100_000_000


def add_arguments(parser: ArgumentParser) -> None:
    options.add_columns(parser)
    group = parser.add_argument_group("labelling")
    group.add_argument("--task", metavar="COL", help="the machine or wearer of each row")
    group.add_argument(
        "--view",
        metavar="PATTERN",
        action="append",
        default=[],
        help="one sensor's columns, such as 'acc_*' or a,b; repeat it (default: all, as one view)",
    )
    group.add_argument("--rare", metavar="CLASS", help="default: the class with fewer labels")
    group.add_argument(
        "--rare-share",
        type=options.share,
        metavar="SHARE",
        help=f"the share of rows that are rare (default: {_USUAL_SHARE})",
    )
    group.add_argument(
        "--method",
        choices=("blend", "m2lid"),
        default="blend",
        help="blend, the default, averages M2LID's ranks with a forest's and an SVM's",
    )
    group.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")


class FewLabels:
    def __init__(self, args: Namespace) -> None:
        if not args.label:
            raise UserError("Name the column that holds the labels with --label.")
        if not 0 <= args.seed < 1 << 30:
            raise UserError(f"--seed must be from 0 to {(1 << 30) - 1}, not {args.seed}.")
        self.args = args
        self.table = table = read_table(args.data)
        codes, classes = table.labels(args.label)
        self.rare = self._rare_class(codes, classes)
        self.labels = np.where(codes < 0, UNLABELLED, codes == self.rare)
        self.tasks, self.task_names = self._tasks()
        columns, self._views = self._inputs()
        self.names = Names(tuple(columns), tuple(classes))
        if len(table) * len(columns) > _MOST_CELLS:
            raise UserError(
                f"{table.path} has {len(table) * len(columns):,} input cells; labelling holds them "
                f"in memory, and takes at most {_MOST_CELLS:,}. Use fewer rows or columns."
            )
        self.values = table.matrix(columns)[:]

    def fill(self) -> Labelling:
        args, columns = self.args, self.names.columns
        views = [
            np.hstack([_as_numbers(self.values[:, at], columns[at]) for at in view])
            for view in self._views
        ]
        share, plain = args.rare_share or _USUAL_SHARE, args.method == "m2lid"
        labelling = fill_labels(views, self.labels, self.tasks, share, plain=plain, seed=args.seed)
        found = labelling.filled[self.labels == UNLABELLED]
        say(
            f"Called {found.sum():,} of {len(found):,} unlabelled rows "
            f"{self.names.classes[self.rare]!r}, taking {100 * share:g}% of rows to be rare"
            + ("." if args.rare_share else ". If that is far off, give --rare-share.")
        )
        return labelling

    def classes_of(self, labelling: Labelling) -> np.ndarray:
        """Each row's position in `names.classes`."""
        return np.where(labelling.filled == RARE, self.rare, 1 - self.rare)

    def _rare_class(self, codes: np.ndarray, classes: Sequence[str]) -> int:
        column = f"{self.table.find(self.args.label)!r} in {self.table.path}"
        if len(classes) > 2:
            raise UserError(
                f"{column} has {len(classes):,} different labels ({_some(classes)}). Use two, one "
                "rare and one common, and leave the other rows' cells empty."
            )
        normal = {match_label(name, classes) for name in NORMAL_NAMES} - {None}
        if len(classes) < 2:
            found = f"only {classes[0]!r}" if classes else "no labels"
            lacking = "one class is missing" if classes and not normal else "there is no rare label"
            raise UserError(
                f"{column} has {found}, so {lacking}. Label at least one rare row "
                "and one common row, in any task."
            )
        if self.args.rare:
            return find_class(self.args.rare, classes, "--rare")
        counts = np.bincount(codes[codes >= 0])
        fewest = {code for code in (0, 1) if counts[code] == counts.min()}
        if len(candidates := fewest - normal if len(normal) == 1 else fewest) != 1:
            raise UserError(f"Which of {_some(classes)} is the rare class? Name it with --rare.")
        return candidates.pop()

    def _tasks(self) -> tuple[np.ndarray, list[str]]:
        table, column = self.table, self.args.task
        if not column:
            return np.zeros(len(table), np.int64), [""]
        if table.find(column) == table.find(self.args.label):
            raise UserError("--task and --label name the same column. A task is a machine.")
        tasks, names = table.complete_labels(column)
        if len(names) > max(1, len(table) // _FEWEST_TASK_ROWS):
            raise UserError(
                f"{table.find(column)!r} has {len(names):,} different values in {len(table):,} "
                "rows, too many for tasks. --task names the machine or wearer of each row."
            )
        return tasks, names

    def _inputs(self) -> tuple[list[Column], list[list[int]]]:
        """The input columns, and each view's positions among them."""
        table, args = self.table, self.args
        wanted = [_matching(table, view) for view in args.view] or [set(table.names)]
        roles = [table.find(name) for name in (args.label, args.task) if name]
        viewed = set(roles).union(*wanted)
        if others := [name for name in table.names if name not in viewed]:
            say(f"Not inputs, being in no --view: {_some(others)}")
        columns = choose_inputs(table, args, roles + others)[0]
        # By name, so that the order of a file's columns cannot change the answers.
        places = {column.name: at for at, column in enumerate(columns)}
        views = [[places[name] for name in sorted(names & places.keys())] for names in wanted]
        if [] in views:
            raise UserError(
                f"--view {args.view[views.index([])]!r} has no column that is an input."
            )
        return columns, views


def _matching(table: Table, view: str) -> set[str]:
    found = set()
    for pattern in [view] if view in table.names else filter(str.strip, view.split(",")):
        if pattern in table.names or not {"*", "?"} & set(pattern):
            found.add(table.find(pattern))
            continue
        # Brackets are more often part of a name, as in "acc [g]", than of a pattern.
        wanted = pattern.strip().casefold().replace("[", "[[]")
        if not (matches := {name for name in table.names if fnmatchcase(name.casefold(), wanted)}):
            raise UserError(f"--view {pattern!r} matches no column among {_some(table.names)}.")
        found |= matches
    return found


def _as_numbers(values: np.ndarray, column: Column) -> np.ndarray:
    """Categories have no order, so each gets a column of its own."""
    if column.categories is None:
        return values[:, None]
    return values[:, None] == np.arange(max(1, min(len(column.categories), _MOST_CATEGORIES)))


def _some(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:8])) + ", ..." * (len(names) > 8)
