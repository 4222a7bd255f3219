"""The whole interpreter's heap, with the library's code in it."""

import subprocess
from dataclasses import replace

import pytest
from problems import easy_rows

from smidgen_host import Board
from smidgen_host.model_file import encode
from smidgen_host.problem import make_job

STREAM = """
import gc, micropython, smidgen
from array import array
from smidgen.fixed import draw

class Made:
    def __init__(self, rows):
        self.rows, self.item = rows, [array("h", range(4)), 0, 1]
    def __iter__(self):
        row = self.item[0]
        for number in range(self.rows):
            row[number & 3] = draw(7, number) >> 20
            self.item[1] = int(row[0] > 900)
            yield self.item

model = smidgen.Costing(4, ram=32768, rounds=2, input="int16")
for rows in (1000, 1_000_000):
    model.fit(Made(rows))
    gc.collect()
    print(gc.mem_alloc(), model.predict(array("h", (1000, 0, 0, 0))))
"""


@pytest.mark.parametrize("learner", ["tree", "stump", "bayes"])
@pytest.mark.parametrize("features", [4, 15, 64])
def test_a_32k_budget_trains_over_the_link_in_a_64k_heap(x64, learner, features):
    rows, job = easy_rows(2000, features), make_job("costing", features, 2, 32768, learner=learner)
    with Board(replace(x64, heap=65536)) as board:
        model = board.fit(job, rows)
        assert board.model_bytes() == encode(model)
        assert board.answers(rows.features)[0].tolist() == model.predict(rows.features).tolist()


def test_a_million_rows_take_no_more_heap_than_a_thousand(i386):
    small = replace(i386, heap=56 * 1024)
    run = subprocess.run(small.command("-c", STREAM), env=small.environment(), capture_output=True)
    assert run.returncode == 0, run.stdout + run.stderr
    few, first, many, second = map(int, run.stdout.split())
    assert many <= few + 256
    assert first == second == 1
