"""Whether the largest border degrees lie on the rare class's outline."""

import numpy as np

from smidgen_host.fleet.border_plot import TOPS, draw_borders
from smidgen_host.fleet.shapes import SHAPES, find_borders
from tools.fleet_benchmark.report import Settings, print_table


def report(settings: Settings) -> None:
    found = {shape: [find_borders(shape, seed) for seed in settings.seeds] for shape in SHAPES}
    rows = [
        [shape, *(f"{np.mean([run.on_outline(top) for run in runs]):.0%}" for top in TOPS)]
        for shape, runs in found.items()
    ]
    print_table(["on the outline", *(f"top {top}" for top in TOPS)], rows)
    if settings.picture:
        settings.picture.write_bytes(draw_borders({name: runs[0] for name, runs in found.items()}))
