"""Reading a table as raw samples, for `--window`."""

from dataclasses import replace

import numpy as np

from smidgen_host.errors import UserError
from smidgen_host.problem import Problem, make_job
from smidgen_host.recording.log import RECORDING as RECORDING_ID
from smidgen_host.reference.rows import Rows
from smidgen_host.tables import Matrix, Table
from smidgen_host.tables.formats.log import RECORDING, is_log
from smidgen_host.windows import UNLABELLED, Windows


def log_columns(table: Table) -> list[str]:
    """The columns of a board's log that are never inputs."""
    names = [name for name in table.names if name in ("label", "cost", RECORDING)]
    return names if is_log(table.path) else []


def cut_table(table: Table, samples: Matrix, size: int, step: int, group: str | None) -> Windows:
    if log_columns(table):
        group = RECORDING
    elif not group and RECORDING_ID in table.names:  # as `smidgen record` writes
        group = RECORDING_ID
    windows = Windows.cut(samples, size, step, table.labels(group)[0] if group else None)
    if not len(windows.starts):
        where = f"each recording in {table.path}" if group else table.path
        raise UserError(f"There is no window: {where} has fewer than {size:,} rows.")
    return windows


def in_windows(
    problem: Problem, table: Table, size: int, step: int | None, group: str | None
) -> tuple[Problem, np.ndarray]:
    """The problem of the labelled windows, and the row of the table that stands for each."""
    rows, names = problem.rows, problem.names
    if names.categorical:
        name = names.columns[names.categorical[0]].name
        raise UserError(f"{name!r} holds categories, and a window takes numbers. --ignore it.")
    step = make_job("costing", len(names.columns), 2, 1 << 29, window=size, step=step).step
    windows = cut_table(table, rows.features, size, step, group)
    deciding = windows.deciding_rows(rows.labels)
    labelled = np.flatnonzero(rows.labels[deciding] != UNLABELLED)
    if not len(labelled):
        raise UserError(f"There is no window in {table.path} whose rows are mostly labelled.")
    windows, deciding = windows.only(labelled), deciding[labelled]
    rows = Rows(windows.features(), rows.labels[deciding], rows.costs[deciding])
    names = replace(names, group=group and table.find(group))
    return replace(problem, rows=rows, names=names, windows=windows), deciding
