"""A picture of the rows with the largest border degree."""

import io
from collections.abc import Mapping

from matplotlib.figure import Figure

from smidgen_host.fleet.shapes import CENTRE, COMMON_ROWS, Borders

TOPS = (10, 20, 40)
_MARKS = (("#0072b2", "*", 90), ("#009e73", "^", 40), ("#e69f00", "s", 22))
_REACH = 0.8


def draw_borders(shapes: Mapping[str, Borders]) -> bytes:
    """A PNG with a panel for each shape."""
    figure = Figure((3 * len(shapes), 3.5), dpi=80, layout="constrained")
    panels = figure.subplots(1, len(shapes), squeeze=False)[0]
    for panel, (name, borders) in zip(panels, shapes.items(), strict=True):
        points = borders.points
        panel.scatter(*points[:COMMON_ROWS].T, s=5, color="0.7", label="common")
        panel.scatter(*points[COMMON_ROWS:].T, s=5, color="0.1", label="rare")
        panel.plot(*borders.outline.T, color="0.4", linewidth=0.7)
        for start, stop, (colour, marker, size) in zip((0, *TOPS), TOPS, _MARKS, strict=False):
            label = f"border degree, ranks {start + 1} to {stop}"
            top = points[borders.ranked[start:stop]]
            panel.scatter(*top.T, s=size, color=colour, marker=marker, label=label, zorder=3)
        across, up = ((middle - _REACH, middle + _REACH) for middle in CENTRE)
        panel.set(title=name, xlim=across, ylim=up, xticks=[], yticks=[], aspect="equal")
    handles, labels = panels[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=5, frameon=False, fontsize=8)
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()
