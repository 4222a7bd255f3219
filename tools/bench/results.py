"""Tables of results, and their place in a Markdown page."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    title: str
    head: Sequence[str]
    rows: Sequence[Sequence[object]]


def by_column(title: str, columns: dict[str, dict[str, str]]) -> Table:
    """From each column's cells, by the name of their row."""
    names = dict.fromkeys(name for cells in columns.values() for name in cells)
    rows = [[name, *(cells.get(name, "-") for cells in columns.values())] for name in names]
    return Table(title, ["", *columns], rows)


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.5 else f"{value:#.2g}".removesuffix(".")


def against(value: float, peer: float | None) -> str:
    """A time, and how many times as fast as the peer's it is."""
    return rounded(value) + (f" ({rounded(peer / value)}x)" if peer else "")


def markdown(table: Table) -> str:
    rule = ["---", *["--:"] * (len(table.head) - 1)]
    lines = [f"| {' | '.join(map(str, cells))} |\n" for cells in (table.head, rule, *table.rows)]
    return f"**{table.title}**\n\n{''.join(lines)}"


def with_section(page: str, section: str, text: str) -> str:
    """The page, with `text` between the section's markers."""
    opening, closing = f"<!-- bench {section} -->\n", "<!-- end -->"
    start = page.index(opening) + len(opening)
    return f"{page[:start]}{text}\n{page[page.index(closing, start) :]}"
