"""CostingClassifier on a large matrix, against scikit-learn's gradient boosting."""

import os
from collections.abc import Iterator
from functools import partial

from sklearn.ensemble import HistGradientBoostingClassifier

from smidgen_host import CostingClassifier

from .data import noisy_classes
from .results import Table, against
from .workbench import Workbench, seconds

_ROWS, _FEATURES, _HELD_OUT = 2_000_000, 20, 50_000
_REPEATS = 2
_PEER = "HistGradientBoostingClassifier(max_iter=40)"


def measure(bench: Workbench) -> Iterator[Table]:
    values, labels = noisy_classes(_ROWS, _FEATURES)
    unseen = noisy_classes(_HELD_OUT, _FEATURES, seed=1)
    models = {
        _PEER: HistGradientBoostingClassifier(max_iter=40, random_state=0),
        "CostingClassifier()": CostingClassifier(),
    }
    fits, predictions = ({name: float("inf") for name in models} for _ in range(2))
    for _ in range(_REPEATS):
        for name, model in models.items():
            fits[name] = min(fits[name], seconds(partial(model.fit, values, labels)))
            predictions[name] = min(predictions[name], seconds(partial(model.predict, values)))
    rows = [
        [
            name,
            *(against(t[name], t[_PEER]) for t in (fits, predictions)),
            f"{m.score(*unseen):.3f}",
        ]
        for name, m in models.items()
    ]
    threads = os.environ.get("OMP_NUM_THREADS")
    cores = f"{os.cpu_count()} cores" + (f", OMP_NUM_THREADS={threads}" if threads else "")
    head = ["", "fit", "predict", "held-out accuracy"]
    yield Table(f"Seconds for {_ROWS:,} x {_FEATURES}, on {cores}", head, rows)
