"""What a small budget gives up against learners that hold every row."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

from smidgen_host.names import Names
from smidgen_host.problem import Problem
from smidgen_host.reference.rows import Rows
from smidgen_host.reference.training import fit
from smidgen_host.splits import by_group
from smidgen_host.tables import read_table
from smidgen_shared.plan import learners
from tools.paper.marketing import Experiment, campaigns, profit, trained
from tools.paper.report import Settings, print_table, summary

RAM = 32 * 1024
CLASSES_RAM = 48 * 1024
_HAPT_OTHERS = ("subject", "experiment", "segment", "start", "activity", "transition")


def boosting(train: Problem, test: Problem, seed: int) -> float:
    model = HistGradientBoostingClassifier(max_leaf_nodes=8, random_state=seed)
    model.fit(train.rows.features, train.rows.labels, sample_weight=train.rows.costs[:, 0])
    return profit(test, model.predict(test.rows.features))


def sorted_by_label(train: Problem, test: Problem, seed: int) -> float:
    rows, order = train.rows, np.argsort(train.rows.labels, kind="stable")
    rows = Rows(rows.features[order], rows.labels[order], rows.costs[order])
    return trained("costing", RAM)(replace(train, rows=rows), test, seed)


def report_savings(settings: Settings) -> None:
    experiments: dict[str, Experiment] = {
        "boosting on all rows": boosting,
        "defaults": trained("costing", RAM),
        "defaults, rows sorted by label": sorted_by_label,
    }
    for method in ("costing", "csq-cu", "csq-ci", "csq-random"):
        for learner in learners(method):
            name = f"{method}, {learner}, 10 rounds"
            experiments[name] = trained(method, RAM, learner=learner, rounds=10)
    head, columns = ["model"], []
    for campaign in campaigns(replace(settings, full_kdd98=None)):
        results = [
            campaign.savings(campaign.profits(experiment, settings.seeds(5)))
            for experiment in experiments.values()
        ]
        head += [campaign.name, "of boosting's"]
        columns.append([summary(runs, 3) for runs in results])
        columns.append([f"{runs.mean() / results[0].mean():.0%}" for runs in results])
    print_table("Savings in 32K", head, zip(experiments, *columns, strict=True))


def report_classes(settings: Settings) -> None:
    table = read_table(settings.data / "hapt/all.csv.gz")
    columns = table.choose_inputs([name for name in _HAPT_OTHERS if name in table.names], [], [])[0]
    labels, classes = table.labels("activity")
    rows = Rows(table.matrix(columns)[:], labels, np.ones((len(table), 1), np.float32))
    problem, people = Problem(rows, Names(tuple(columns), tuple(classes))), table.numbers("subject")
    jobs: dict[str, dict[str, Any]] = {
        f"costing, {learner}": {"method": "costing", "learner": learner}
        for learner in learners("costing")
    }
    for method in ("csq-cu", "csq-ci"):
        jobs[f"{method}, tree"] = {"method": method}
    runs = []
    for seed in settings.seeds(10):
        train, test = problem.split(by_group(people.astype(np.int64), 0.3, seed))
        forest = RandomForestClassifier(random_state=seed)
        models: list[Any] = [forest.fit(train.rows.features, train.rows.labels)]
        for options in jobs.values():
            models.append(fit(train.job(ram=CLASSES_RAM, seed=seed, **options), train.rows))
        runs.append([np.mean(m.predict(test.rows.features) == test.rows.labels) for m in models])
    names = ["random forest on all rows", *jobs]
    print_table(
        f"Accuracy on hapt's {len(classes)} classes and {len(columns)} inputs, in 48K",
        ["model", "accuracy"],
        [[name, summary(column, 3)] for name, column in zip(names, np.array(runs).T, strict=True)],
    )
