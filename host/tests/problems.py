"""Made-up tables for tests."""

import numpy as np

from smidgen_host.reference.rows import Rows

AWKWARD = np.array([np.nan, np.inf, -np.inf, 0.0, -0.0, 1e-45, 3e38, -3e38], np.float32)


def easy_rows(count, features=4, classes=2, seed=0, rare=0.2):
    """Class k lifts feature k. Class 0 is common and cheap."""
    random = np.random.default_rng(seed)
    labels = np.where(random.random(count) < rare, random.integers(1, classes, count), 0)
    values = random.normal(size=(count, features)).astype(np.float32)
    values[np.arange(count), labels % features] += 3 * (labels > 0)
    return Rows(values, labels, np.where(labels, 4, 1).astype(np.float32)[:, None])


def awkward_rows(seed, classes=None, count=None):
    """Rows with every kind of column and cost, and the positions of their categories."""
    random = np.random.default_rng(seed)
    count = count or int(random.choice([3, 12, 90, 400, 1500]))
    classes = classes or int(random.choice([2, 2, 3, 7]))
    labels = random.integers(0, classes, count)
    labels[:2] = 0, 1
    makers = [
        lambda: random.normal(size=count) + labels,
        lambda: random.lognormal(labels, 8) * random.choice([-1, 1], count),
        lambda: np.full(count, random.choice([0.0, 7.5, np.nan])),
        lambda: random.integers(0, 3, count) * (random.random(count) < 0.2 + 0.1 * labels),
        lambda: random.choice(AWKWARD, count),
        lambda: (labels + random.integers(0, random.choice([2, 90]), count)) * 3,  # categories
    ]
    kinds = random.integers(0, len(makers), random.integers(1, 9))
    with np.errstate(over="ignore"):
        values = np.column_stack([makers[kind]() for kind in kinds]).astype(np.float32)
    spoiled = random.random(values.shape) < random.choice([0, 0.1])
    values[spoiled] = random.choice(AWKWARD, spoiled.sum())
    costs = [np.ones(count), 1 + 19.0 * (labels == 1), 10 ** random.uniform(-3, 6, count)]
    cost = costs[random.integers(3)] * (random.random(count) >= random.choice([0, 0.3]))
    cost[:2] = 0.001, 1
    categorical = tuple(np.flatnonzero(kinds == len(makers) - 1).tolist())
    return Rows(values, labels, cost.astype(np.float32)[:, None]), classes, categorical


def write_csv(path, rows, classes=("ok", "fault")):
    names = [f"x{n}" for n in range(rows.features.shape[1])]
    lines = [",".join([*names, "state", "price"])]
    for values, label, cost in zip(rows.features, rows.labels, rows.costs[:, 0], strict=True):
        lines.append(",".join([*map(str, values), classes[label], str(cost)]))
    path.write_text("\n".join(lines) + "\n")
    return path
