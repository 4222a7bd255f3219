"""What commands show: results on standard output, progress and messages on standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from smidgen_host.comparison import Stages
from smidgen_host.wording import figure as figure
from smidgen_host.wording import plain as plain


def say(message: str) -> None:
    print(plain(message), file=sys.stderr)


def show_table(title: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column names the row. With an empty `head` there is no header line."""
    table = Table(title=Text(plain(title), "bold"), title_justify="left", box=box.SIMPLE_HEAD)
    table.show_header, table.min_width = bool(head), len(title)
    for position, name in enumerate(head):
        table.add_column(Text(plain(name)), justify="right" if position else "left")
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    Console().print(table)


def show_json(content: dict[str, Any]) -> None:
    print(json.dumps(content))


@contextmanager
def progress_bars() -> Iterator[Stages]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:

        def stage(name: str):
            task = bars.add_task(name)
            return lambda done, total: bars.update(task, completed=done, total=total)

        yield stage
