"""A bad line ends in the right model or in a clear error."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from smidgen_host import Board
from smidgen_host.board import link
from smidgen_host.board.examples import example
from smidgen_host.errors import BoardLost
from smidgen_host.model_file import encode
from smidgen_host.reference.training import fit
from tools.harness.faulty_line import FAULTS, FaultyLine

JOB, ROWS = example("costing", "tree", rounds=2, sample=30)
MODEL, PROBES = fit(JOB, ROWS), ROWS.features[:30]


@pytest.fixture
def line(i386, monkeypatch):
    line = FaultyLine(i386)
    monkeypatch.setattr(link, "monotonic", lambda: line.now)
    yield line
    line.close()


def assert_trains_rightly(board):
    board.fit(JOB, ROWS)
    assert board.model_bytes() == encode(MODEL)
    np.testing.assert_array_equal(board.answers(PROBES), MODEL.answers(PROBES))


def test_a_thousand_seeded_runs_with_faults(line):
    said, endings = [], Counter()
    board = Board(line, say=said.append)
    line.arm({}, Random())
    assert_trains_rightly(board)
    writes = line.writes
    for seed in range(1000):
        random = Random(seed)
        faults = random.choices(FAULTS, (20, 20, 20, 10, 2, 10, 2, 2, 1), k=random.randint(1, 4))
        plan = dict(zip(random.sample(range(writes), len(faults)), faults, strict=True))
        line.arm(plan, random, translating=seed % 3 == 0)
        started, said[:] = line.now, []
        try:
            assert_trains_rightly(board)
            endings["identical after a restart" if said else "identical"] += 1
        except BoardLost as error:
            assert "hang up" in faults and "cable" in str(error), (seed, plan)
            endings["clear error"] += 1
        assert line.now - started < 300, (seed, plan)
    print(dict(endings), dict(line.struck), f"{line.overflowed} bytes overflowed")
    assert set(line.struck) == set(FAULTS) and line.overflowed
    assert endings["identical"] > 700 and len(endings) == 3


@pytest.mark.parametrize(("fault", "seconds"), [("reset", 10), ("silent reset", 45)])
def test_a_reset_at_any_frame_is_noticed_and_the_work_redone(line, fault, seconds):
    said = []
    board = Board(line, say=said.append)
    line.arm({}, Random())
    assert_trains_rightly(board)
    for at in range(line.writes):
        line.arm({at: fault}, Random())
        started, said[:] = line.now, []
        assert_trains_rightly(board)
        assert said == ["The board reset or stopped answering. Starting again."]
        assert line.now - started < seconds  # of virtual time


def test_a_board_is_usable_after_ctrl_c_in_a_notebook(line):
    def interrupt(done, total):
        raise KeyboardInterrupt

    board = Board(line)
    with pytest.raises(KeyboardInterrupt):
        board.fit(JOB, ROWS, progress=interrupt)
    assert_trains_rightly(board)
