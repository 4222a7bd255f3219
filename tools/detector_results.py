"""The figures in docs/detectors.md: python -m tools.detector_results DATA_FOLDER"""

import sys
from pathlib import Path

import numpy as np
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score

from smidgen_host.problem import make_job
from smidgen_host.reference.model import Model
from smidgen_host.reference.rows import Rows
from smidgen_host.reference.training import fit

SEEDS = range(10)
METHODS = ("anomaly", "qbad")


def detector(method: str, normal: np.ndarray, seed: int = 0, **options: float) -> Model:
    rows = Rows(normal, np.zeros(len(normal), int), np.ones((len(normal), 1), np.float32))
    return fit(make_job(method, normal.shape[1], 2, 32768, seed=seed, **options), rows)


def trial(table: np.ndarray, seed: int, hidden_share: float) -> list[float]:
    """AUC of each method and of IsolationForest, then each method's false alarms."""
    random = np.random.default_rng(seed)
    values, labels = table[:, :-1], table[:, -1]
    normal, odd = (random.permutation(np.flatnonzero(labels == kind)) for kind in (0, 1))
    seen = int(0.6 * len(normal))
    hidden = min(round(hidden_share * seen), len(odd) // 2)
    train = values[random.permutation(np.r_[normal[:seen], odd[:hidden]])]
    test = np.r_[normal[seen:], odd[hidden:]]
    answers = [detector(method, train, seed).answers(values[test]) for method in METHODS]
    forest = -IsolationForest(random_state=seed).fit(train).score_samples(values[test])
    areas = [roc_auc_score(labels[test], s) for s in (*(scores for _, scores in answers), forest)]
    return [*map(float, areas), *(alarms[labels[test] == 0].mean() for alarms, _ in answers)]


def main(folder: Path) -> None:
    print("| set | anomaly | qbad | IsolationForest | the same with 2% hidden | false alarms |")
    print("|---|---|---|---|---|---|")
    found = {}
    for path in sorted(folder.glob("adbench_*/all.csv.gz")):
        table = np.loadtxt(path, np.float32, delimiter=",", skiprows=1)
        trials = [[trial(table, seed, share) for seed in SEEDS] for share in (0, 0.02)]
        found[path.parent.name.removeprefix("adbench_")] = np.mean(trials, axis=1)
    found["**mean**"] = np.mean(list(found.values()), axis=0)
    for name, (clean, dirty) in found.items():
        cells = [f"{area:.3f}" for area in clean[:3]]
        cells.append(" / ".join(f"{area:.3f}" for area in dirty[:3]))
        cells.append(" / ".join(f"{rate:.1%}" for rate in clean[3:]))
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
