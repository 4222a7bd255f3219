"""Runs on MicroPython: loads 0.smg, 1.smg and so on, and prints a line about each.

In bytecode, a kernel that strays outside its buffer raises an error, which ends this program.
"""

import sys
from array import array

import smidgen


def row_for(model, number):
    width = len(model.reader.view)
    return array("f", [(number * (at + 3) * 37) % 2000 - 1000 for at in range(width)])


def answers(path):
    try:
        model = smidgen.load(path, input="f")
    except ValueError:
        return "refused"
    return " ".join(str(model.score(row_for(model, number))) for number in range(4))


def go_on_learning(path):
    try:
        model = smidgen.load(path, drift=True, input="f")
    except ValueError:
        return "refused"
    except MemoryError:
        return "too large"
    for number in range(40):
        if model.job.method in ("anomaly", "qbad"):
            model.learn(row_for(model, number))
        else:
            model.learn(row_for(model, number), number % 2)
    model.predict(row_for(model, 0))
    return "learned"


for number in range(int(sys.argv[1])):
    print(answers(f"{number}.smg"), go_on_learning(f"{number}.smg"), sep=",")
