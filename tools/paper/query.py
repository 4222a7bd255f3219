"""Table 3 and figures 7 and 8: query learning against bagging, on equal numbers of rows."""

from functools import partial
from itertools import islice

import numpy as np

from smidgen_host.problem import Problem
from smidgen_host.reference.training import make_trainer
from tools.paper.marketing import campaigns, profit
from tools.paper.report import Panel, Settings, draw, print_table, summary
from tools.paper.single import AMPLE_RAM, single_member

ROUNDS = 10
MOST_SAMPLE = 3000
METHODS = ("csq-random", "csq-ci", "csq-cu")
SHAPE = {"bins": 32, "leaves": 16}


def sample_size(train: Problem) -> int:
    return min(MOST_SAMPLE, len(train) // ROUNDS)


def by_round(train: Problem, test: Problem, seed: int, method: str, learner: str) -> list[float]:
    options = {"learner": learner, "rounds": ROUNDS, "sample": sample_size(train), **SHAPE}
    trainer = make_trainer(train.job(method, AMPLE_RAM, seed=seed, **options), train.rows)
    rounds = islice(trainer.fit(), 1, None)  # the first pass is the survey
    return [profit(test, trainer.model.predict(test.rows.features)) for _ in rounds]


def without_sampling(train: Problem, test: Problem, seed: int, learner: str) -> float:
    chosen = np.random.default_rng(seed).permutation(len(train))[: ROUNDS * sample_size(train)]
    options = {"learner": learner, "tries": len(train.names.columns), **SHAPE}
    model = single_member(train, chosen, "csq-random", **options)
    return profit(test, model.predict(test.rows.features))


def report(settings: Settings) -> None:
    seeds, both = settings.seeds(10), campaigns(settings)
    for learner in ("linear-tree", "tree"):
        panels, columns = [], []
        for campaign in both:
            one_tree = campaign.result(
                campaign.profits(partial(without_sampling, learner=learner), seeds)
            )
            curves = {
                method: campaign.result(
                    campaign.profits(partial(by_round, method=method, learner=learner), seeds)
                )
                for method in METHODS
            }
            finals = [one_tree, *(curve[:, -1] for curve in curves.values())]
            columns.append([summary(runs, campaign.digits) for runs in finals])
            levels = {"no sampling": float(one_tree.mean())}
            title = f"{campaign.name}, {learner}"
            panels.append(Panel(title, campaign.measure, range(1, ROUNDS + 1), curves, levels))
        print_table(
            f"Table 3, {learner}",
            ["method", *(f"{campaign.name}: {campaign.measure}" for campaign in both)],
            zip(("no sampling", *METHODS), *columns, strict=True),
        )
        draw(settings, f"paper-figures-7-8-{learner}", panels)
