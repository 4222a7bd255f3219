"""Find the eights among handwritten digits, where missing one costs twenty false alarms."""

from argparse import Namespace

import numpy as np
from sklearn.datasets import load_digits

from smidgen_host import splits
from smidgen_host.cli.console import figure, show_table
from smidgen_host.cli.running import run_comparison, show_comparison, show_training
from smidgen_host.names import Names
from smidgen_host.problem import Problem
from smidgen_host.quality import measure
from smidgen_host.reference.rows import Rows
from smidgen_host.reference.training import fit
from smidgen_host.tables import Column

_RAM = 32 * 1024
_MISS_COST = 20


def run(args: Namespace) -> int:
    pixels, digits = (np.asarray(part) for part in load_digits(return_X_y=True))
    labels = (digits == 8).astype(np.int32)
    costs = np.where(labels, _MISS_COST, 1).astype(np.float32)
    names = Names(tuple(Column(f"pixel {n}") for n in range(64)), ("other", "eight"))
    everything = Problem(Rows(pixels.astype(np.float32), labels, costs[:, None]), names)
    held_out = splits.at_random(labels, 0.3, seed=0)
    problem, test = everything.split(held_out)
    size = 4 * len(problem) * len(names.columns)
    print(f"Find the eights among handwritten digits. A miss costs {_MISS_COST}, a false alarm 1.")
    print(f"The training rows take {size:,} bytes: {size / _RAM:.1f} times the budget.\n")

    comparison = run_comparison(args, problem, test, problem.job("costing", _RAM))
    show_training(comparison.training, args.on)
    blind = fit(problem.job("bagging", _RAM), problem.rows).predict(test.rows.features)
    rows, totals = [], []
    for name, answers in (("costing", comparison.device[0]), ("ignoring costs", blind)):
        totals.append(measure(test, answers)["cost"] or 0)
        wrong = test.rows.labels[answers != test.rows.labels]
        rows.append((name, int(wrong.sum()), int((wrong == 0).sum()), figure(totals[-1])))
    show_table("What knowing the costs saves", ("", "misses", "false alarms", "cost"), rows)
    print(f"Cost saved: {1 - totals[0] / totals[1]:.0%}.\n")
    show_comparison(comparison, "a random 30% of each class")
    return 0 if comparison.agrees else 1
