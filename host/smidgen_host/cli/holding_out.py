"""Choosing the rows of a table to test on, by a command's options."""

from argparse import Namespace

import numpy as np

from smidgen_host import splits
from smidgen_host.errors import UserError
from smidgen_host.tables import Table

_TIME_REASONS = ("a date or time", "a timestamp")
_GROUP_DRAWS = 20


def hold_out(
    args: Namespace,
    table: Table,
    left_out: dict[str, str],
    table_rows: np.ndarray | slice,
    labels: np.ndarray,
    classifies: bool,
) -> tuple[np.ndarray, str]:
    """Which rows are held out, and how. `table_rows` has the table's row for each label."""

    def is_fair(held_out: np.ndarray) -> bool:
        """Whether each side has every class."""
        tested, taught = (np.unique(labels[side]) for side in (held_out, ~held_out))
        return not classifies or np.array_equal(tested, taught)

    share = args.test_share
    clocks = [name for name, reason in left_out.items() if reason in _TIME_REASONS]
    way = args.split or ("time" if args.time else "group" if args.group else None)
    if way == "group":
        if not args.group:
            raise UserError("--split group needs --group COL.")
        groups = table.complete_labels(args.group)[0][table_rows]
        draws = (splits.by_group(groups, share, args.seed + more) for more in range(_GROUP_DRAWS))
        first = splits.by_group(groups, share, args.seed)
        how = f"a random {share:.0%} of the groups in {table.find(args.group)}"
        return next(filter(is_fair, draws), first), how
    if way == "time" or (way is None and (clocks or args.window)):
        # Neighbouring rows are near copies, so a shuffle would test on what it learned.
        times, order = _times(table, args.time, clocks)
        times = times[table_rows]
        held_out, of_what = splits.latest(times, share), ""
        if way is None and not is_fair(held_out):
            of_what = " of each class"
            for label in np.unique(labels):
                held_out[labels == label] = splits.latest(times[labels == label], share)
        return held_out, f"the last {share:.0%}{of_what} in {order} (--split changes this)"
    return splits.at_random(labels, share, args.seed), f"a random {share:.0%} of each class"


def _times(table: Table, named: str | None, clocks: list[str]) -> tuple[np.ndarray, str]:
    try:
        if column := named or (clocks[0] if len(clocks) == 1 else None):
            return table.times(column), f"order of {table.find(column)}"
    except UserError:
        if named:
            raise
    return np.arange(len(table)), "file order"
