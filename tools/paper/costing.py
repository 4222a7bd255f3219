"""Tables 1 and 2 and figure 6: resampling with replacement, against costing."""

from functools import partial

import numpy as np

from smidgen_host.problem import Problem
from tools.paper.marketing import FOLDS, campaigns, profit, trained
from tools.paper.report import Panel, Settings, draw, print_table, summary
from tools.paper.single import single_member

LEARNERS = ("bayes", "boosted-bayes", "tree", "svm")
SIZES = (1000, 10_000, 100_000)
ROUNDS = (1, 10, 100, 200)


def resample(train: Problem, test: Problem, seed: int, learner: str) -> list[list[float]]:
    """For each size, the profit on the training rows and on the test rows."""
    costs = train.rows.costs[:, 0].astype(np.float64)
    profits = []
    for size in SIZES:
        chosen = np.random.default_rng(seed).choice(len(train), size, p=costs / costs.sum())
        model = single_member(train, chosen, "costing", learner=learner, bins=32, leaves=256)
        profits.append([profit(part, model.predict(part.rows.features)) for part in (train, test)])
    return profits


def report_resampling(settings: Settings) -> None:
    for campaign in campaigns(settings):
        rows = []
        for learner in LEARNERS:
            profits = campaign.profits(partial(resample, learner=learner), settings.seeds(3))
            profits[:, :, 0] /= 1 if campaign.test else FOLDS - 1  # the folds that train on a row
            results = campaign.result(profits).reshape(len(profits), -1).T
            rows.append([learner, *(summary(runs, campaign.digits) for runs in results)])
        head = [f"{size:,}: {part}" for size in SIZES for part in ("training", "test")]
        print_table(f"Table 1, {campaign.name}: {campaign.measure}", ["learner", *head], rows)


def report_costing(settings: Settings) -> None:
    panels = []
    for campaign in campaigns(settings):
        curves = {}
        for learner in LEARNERS:
            experiments = (
                trained("costing", campaign.ram, learner=learner, rounds=n) for n in ROUNDS
            )
            profits = [campaign.profits(each, settings.seeds(3)) for each in experiments]
            curves[learner] = campaign.result(np.column_stack(profits))
        print_table(
            f"Table 2, {campaign.name}: {campaign.measure}",
            ["learner", *map(str, ROUNDS)],
            [
                [name, *(summary(r, campaign.digits) for r in runs.T)]
                for name, runs in curves.items()
            ],
        )
        levels = {"contact everyone": campaign.everyone}
        panels.append(Panel(campaign.name, campaign.measure, ROUNDS, curves, levels))
    draw(settings, "paper-figure-6", panels)
