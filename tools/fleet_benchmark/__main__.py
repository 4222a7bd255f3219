"""Measure M2LID, labelling, distilling and merging, and print Markdown tables."""

import argparse
from pathlib import Path

from tools.fleet_benchmark import boards, borders, labellers, scale
from tools.fleet_benchmark.report import Settings

PARTS = {
    "borders": borders.report,
    "baselines": labellers.report_baselines,
    "ablations": labellers.report_ablations,
    "labels": labellers.report_labels,
    "distil": boards.report_distilling,
    "merge": boards.report_merging,
    "scale": scale.report,
}

parser = argparse.ArgumentParser(prog="python -m tools.fleet_benchmark", description=__doc__)
parser.add_argument("data", type=Path, help="holds hapt, skab, ecml2006_spam and cora_hierarchy")
parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
parser.add_argument("--seeds", type=int, default=21, help="how many, from 200 (default: 21)")
parser.add_argument("--picture", type=Path, help="where to draw the border points")
args = parser.parse_args()
if not args.data.is_dir() or args.seeds < 1:
    parser.error("give a folder of data, and at least one seed")
for part in args.only:
    PARTS[part](Settings(args.data, range(200, 200 + args.seeds), args.picture))
