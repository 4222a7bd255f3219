"""Learn from benign tumours alone, then flag the malignant ones and say why."""

from argparse import Namespace
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer

from smidgen_host import splits
from smidgen_host.cli.console import figure, show_table
from smidgen_host.cli.running import run_comparison, show_comparison, show_training
from smidgen_host.names import Names
from smidgen_host.problem import DETECTOR_CLASSES, Problem
from smidgen_host.reference.rows import Rows
from smidgen_host.tables import Column

_FALSE_ALARMS = 0.05


def run(args: Namespace) -> int:
    data: Any = load_breast_cancer()
    malignant = 1 - data.target
    names = Names(tuple(Column(str(name)) for name in data.feature_names), DETECTOR_CLASSES)
    rows = Rows(data.data.astype(np.float32), malignant, np.ones((len(malignant), 1), np.float32))
    held_out = splits.at_random(malignant, 0.3, seed=0) | (malignant == 1)
    normal, test = Problem(rows, names).split(held_out)
    print(f"Learn from {len(normal)} benign tumours alone, with {_FALSE_ALARMS:.0%} false alarms.")
    print("The features are not scaled, and no malignant one is seen in training.\n")

    job = normal.job("anomaly", 32 * 1024, false_alarms=_FALSE_ALARMS)
    comparison = run_comparison(args, normal, test, job)
    show_training(comparison.training, args.on)
    alarms, scores = comparison.device
    flagged = np.flatnonzero(alarms)[:5]
    reasons = comparison.training.model.explain(test.rows.features[flagged], 2)
    show_table(
        "The first alarms",
        ("because of", "score", "truth"),
        [
            (
                ", ".join(names.columns[feature].name for feature in features),
                figure(int(scores[row])),
                ("benign", "malignant")[test.rows.labels[row]],
            )
            for row, features in zip(flagged, reasons, strict=True)
        ],
    )
    show_comparison(comparison, "the other benign tumours, and all the malignant")
    return 0 if comparison.agrees else 1
