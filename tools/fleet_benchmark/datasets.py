"""Public data as fleets: tasks and views, a class thinned to 5%, and 40 labels a task."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import load_digits, load_svmlight_file, load_svmlight_files
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer

from smidgen_host import splits
from smidgen_host.m2lid.tasks import COMMON, RARE, UNLABELLED, rows_by_task

RARE_SHARE = 0.05
_LABELS = {RARE: 2, COMMON: 38}
_SKAB_VIEWS = (
    ["Accelerometer1RMS", "Accelerometer2RMS"],
    ["Current", "Voltage"],
    ["Pressure", "Volume Flow RateRMS"],
    ["Temperature", "Thermocouple"],
)
_CORA_AREAS = {
    "DA": "Data_Structures__Algorithms_and_Theory/",
    "NT": "Networking/",
    "ML": "Artificial_Intelligence/Machine_Learning/",
}


@dataclass(frozen=True)
class Fleet:
    views: Sequence[Any]
    truth: np.ndarray
    tasks: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Fleet":
        return Fleet([view[rows] for view in self.views], self.truth[rows], self.tasks[rows])


@dataclass(frozen=True)
class Trial:
    seen: Fleet
    labels: np.ndarray
    held_out: Fleet


def make_trial(name: str, folder: Path, seed: int) -> Trial:
    random = np.random.default_rng(seed)
    fleet, held_out = DATASETS[name](folder, seed)
    seen = _thinned(fleet[np.flatnonzero(~held_out)], random)
    labels = np.full(len(seen.truth), UNLABELLED)
    for rows in rows_by_task(seen.tasks):
        for label, count in _LABELS.items():
            labels[random.permutation(rows[seen.truth[rows] == label])[:count]] = label
    return Trial(seen, labels, _thinned(fleet[np.flatnonzero(held_out)], random))


def _thinned(fleet: Fleet, random: np.random.Generator) -> Fleet:
    kept = []
    for rows in rows_by_task(fleet.tasks):
        common, rare = (rows[fleet.truth[rows] == label] for label in (COMMON, RARE))
        most = round(len(common) * RARE_SHARE / (1 - RARE_SHARE))
        kept += [common, random.permutation(rare)[:most]]
    return fleet[np.sort(np.concatenate(kept))]


@cache
def _table(path: Path) -> Any:
    return pd.read_csv(path)


def _hapt(folder: Path, seed: int) -> tuple[Fleet, np.ndarray]:
    """Five people. Rare: changes of posture. Their later experiments are held out."""
    table = _table(folder / "hapt/all.csv.gz")
    people = np.random.default_rng(seed).choice(table.subject.unique(), 5, replace=False)
    table = table[table.subject.isin(people)]
    views = [table.filter(regex=f"^{sensor}_").to_numpy() for sensor in ("acc", "gyro")]
    later = table.experiment > table.groupby("subject").experiment.transform("min")
    tasks = pd.factorize(table.subject)[0]
    return Fleet(views, table.transition.to_numpy(), tasks), later.to_numpy()


@cache
def _skab(folder: Path) -> tuple[Fleet, np.ndarray]:
    """Five tasks of four valve recordings, in windows of five rows. Each fourth is held out."""
    table = _table(folder / "skab/all.csv.gz")
    sensors = [name for view in _SKAB_VIEWS for name in view]
    features, truth, runs = [], [], []
    for number, (_, run) in enumerate(
        table[table.run.str.match("valve")].groupby("run", sort=False)
    ):
        whole = run[: len(run) // 5 * 5]
        windows = (whole[sensors] - run[sensors][:60].mean()).to_numpy().reshape(-1, 5, 8)
        faulty = whole.anomaly.to_numpy().reshape(-1, 5).mean(axis=1)
        pure = faulty % 1 == 0
        features.append(np.stack([windows.mean(axis=1), windows.std(axis=1)], axis=2)[pure])
        truth.append(faulty[pure].astype(int))
        runs.append(np.full(pure.sum(), number))
    views = np.hsplit(np.concatenate(features).reshape(-1, 16), len(_SKAB_VIEWS))
    run_of = np.concatenate(runs)
    return Fleet(views, np.concatenate(truth), run_of // 4), run_of % 4 == 3


def _with_topics(words: Any) -> list[Any]:
    topics = NMF(20, init="nndsvda", tol=1e-3, random_state=0).fit_transform(words)  # type: ignore
    return [sparse.csr_matrix(words), sparse.csr_matrix(topics)]


def _held_at_random(fleet: Fleet, seed: int) -> tuple[Fleet, np.ndarray]:
    return fleet, splits.at_random(2 * fleet.tasks + fleet.truth, 0.3, seed)


@cache
def _inboxes(folder: Path) -> Fleet:
    parts: Any = load_svmlight_files(sorted(map(str, folder.glob("ecml2006_spam/*.svm.gz"))))
    counts: Any = sparse.vstack(parts[::2], format="csr")
    words = TfidfTransformer(sublinear_tf=True).fit_transform(counts[:, counts.getnnz(axis=0) >= 5])
    tasks = np.repeat(np.arange(len(parts) // 2), [len(labels) for labels in parts[1::2]])
    return Fleet(_with_topics(words), (np.concatenate(parts[1::2]) > 0).astype(int), tasks)


@cache
def _papers(folder: Path, areas: tuple[str, ...]) -> tuple[list[Any], np.ndarray, np.ndarray]:
    category = _table(folder / "cora_hierarchy/papers.csv.gz").category
    area = np.select([category.str.startswith(_CORA_AREAS[name]) for name in areas], [0, 1], -1)
    words: Any = load_svmlight_file(str(folder / "cora_hierarchy/all.svm.gz"))[0]
    words = words[area >= 0]
    views = _with_topics(words[:, words.getnnz(axis=0) >= 2])
    return views, area[area >= 0], category.to_numpy()[area >= 0]


def _cora(areas: tuple[str, ...], folder: Path, seed: int) -> tuple[Fleet, np.ndarray]:
    """Three tasks, each a large subcategory of the first area against one of the second, rare."""
    views, area, category = _papers(folder, areas)
    random, tasks = np.random.default_rng(seed), np.full(len(area), -1)
    for side in (COMMON, RARE):
        largest = pd.Series(category[area == side]).value_counts().index[:3]
        for task, name in enumerate(random.permutation(largest)):
            tasks[category == name] = task
    fleet = Fleet(views, area, tasks)[np.flatnonzero(tasks >= 0)]
    return fleet, np.zeros(len(fleet.tasks), bool)  # too few papers to hold any out


def _digits(folder: Path, seed: int) -> tuple[Fleet, np.ndarray]:
    """Three random tasks; the top and bottom halves of the picture are the views."""
    pixels, digits = (np.asarray(part) for part in load_digits(return_X_y=True))
    tasks = np.random.default_rng(seed).permutation(len(digits)) % 3
    return _held_at_random(Fleet(np.hsplit(pixels, 2), 1 * (digits == seed % 10), tasks), seed)


DATASETS: dict[str, Callable[[Path, int], tuple[Fleet, np.ndarray]]] = {
    "SKAB": lambda folder, seed: _skab(folder),
    "HAPT": _hapt,
    "Spam": lambda folder, seed: _held_at_random(_inboxes(folder), seed),
    "Digits": _digits,
    **{
        f"Cora {a}-{b}": partial(_cora, (a, b))
        for a, b in (("DA", "NT"), ("NT", "ML"), ("DA", "ML"))
    },
}
