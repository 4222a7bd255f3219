"""Model files saved by earlier versions still open, and answer as they did."""

import numpy as np
import pytest

from smidgen_host import Board, load
from smidgen_host.board.examples import covering_pairs
from smidgen_host.board.lines import ProcessLine
from tools.fixtures import FOLDER, expected_answers, fixture_path


def test_every_method_and_learner_has_one():
    missing = [pair for pair in covering_pairs() if not fixture_path(*pair).exists()]
    assert not missing, "run `python -m tools.fixtures`"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.smg")), ids=lambda path: path.stem)
def test_both_sides_answer_as_when_it_was_saved(path, i386):
    rows, answers = expected_answers(path)
    np.testing.assert_array_equal(load(path).answers(rows), answers)
    with Board(ProcessLine(i386, folder=FOLDER)) as board:
        board.load(path.name)
        np.testing.assert_array_equal(board.answers(rows), answers)
