"""Table 5 and figure 9: Q-bad on KDD-99, trained on normal connections alone."""

import numpy as np
from sklearn.ensemble import IsolationForest
from sklearn.model_selection import train_test_split

from smidgen_host.names import Names
from smidgen_host.problem import DETECTOR_CLASSES, Problem
from smidgen_host.reference.rows import Rows
from smidgen_host.reference.training import fit
from smidgen_host.tables import read_table
from tools.paper.report import Panel, Settings, draw, print_table, summary

CATEGORIES = ("normal", "probe", "dos", "u2r", "r2l")  # table 4(a): a miss costs its position
FALSE_ALARM_COST = 2
FALSE_ALARMS = 0.05
RAM = 48 * 1024
ROUNDS = (2, 5, 10, 20, 40)
PUBLISHED = {"paper's Q-bad": 56610, "Parzen window": 62952, "cup winner": 72500}


def report(settings: Settings) -> None:
    normal, test, categories = _read(settings)
    seeds = settings.seeds(10)
    alarms = np.array([_qbad(normal, test, seed) for seed in seeds], bool)
    isolated = np.array([_isolation_forest(normal, test, seed) for seed in seeds])
    print_table(
        "Table 5, kdd99",
        ["method", "cost", "false alarms on the test rows"],
        [
            [name, summary(_cost(found, categories), 0), f"{found[:, categories == 0].mean():.3f}"]
            for name, found in (("Q-bad", alarms[:, -1]), ("IsolationForest", isolated))
        ],
    )
    curves = {"Q-bad": _cost(alarms, categories)}
    draw(settings, "paper-figure-9", [Panel("kdd99", "cost", ROUNDS, curves, PUBLISHED)])


def _cost(alarms: np.ndarray, categories: np.ndarray) -> np.ndarray:
    return np.where(alarms, FALSE_ALARM_COST * (categories == 0), categories).sum(axis=-1)


def _qbad(normal: Problem, test: np.ndarray, seed: int) -> list[np.ndarray]:
    """Alarms after each number of rounds, all with the sizes that are planned for the last."""
    options = {"seed": seed, "false_alarms": FALSE_ALARMS}
    planned = normal.job("qbad", RAM, rounds=ROUNDS[-1], **options)
    options |= {name: getattr(planned, name) for name in ("bins", "leaves", "sample")}
    jobs = (normal.job("qbad", RAM, rounds=rounds, **options) for rounds in ROUNDS)
    return [fit(job, normal.rows).predict(test) for job in jobs]


def _isolation_forest(normal: Problem, test: np.ndarray, seed: int) -> np.ndarray:
    """Its threshold is set as Q-bad's is: on normal rows that it has not learned from."""
    rows, held_out = train_test_split(normal.rows.features[:], test_size=0.1, random_state=seed)
    forest = IsolationForest(random_state=seed).fit(rows)
    return forest.score_samples(test) < np.quantile(forest.score_samples(held_out), FALSE_ALARMS)


def _read(settings: Settings) -> tuple[Problem, np.ndarray, np.ndarray]:
    train, test = (read_table(settings.data / f"kdd99/{part}.csv.gz") for part in ("train", "test"))
    columns = train.choose_inputs(["attack", "category"], [], [])[0]
    categories = []
    for table in (train, test):
        codes, names = table.labels("category")
        categories.append(np.array([CATEGORIES.index(name.lower()) for name in names], "i1")[codes])
    features = train.matrix(columns)[:][categories[0] == 0]
    rows = Rows(features, np.zeros(len(features), np.int8), np.ones((len(features), 1), "f"))
    normal = Problem(rows, Names(tuple(columns), DETECTOR_CLASSES))
    return normal, test.matrix(columns)[:], categories[1]
