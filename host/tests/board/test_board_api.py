"""`Board` as a Python user meets it."""

import numpy as np
import pandas as pd
import pytest

from smidgen_host import Board
from smidgen_host.board.lines import ProcessLine
from smidgen_host.errors import UserError

X = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 2)), columns=["heat", "hum"])
Y = np.where(X["heat"] > 1, "fault", "ok")


@pytest.fixture
def board(i386, tmp_path):
    with Board(ProcessLine(i386, folder=tmp_path)) as board:
        yield board


def test_train_predict_put_and_get(board):
    model = board.train(X, Y, cost=np.where(Y == "fault", 5, 1), rounds=5)
    assert (board.predict(X) == Y).mean() > 0.95
    assert [column.name for column in model.names.columns] == ["heat", "hum"]
    np.testing.assert_array_equal(board.predict(X[["hum", "heat"]]), board.predict(X))
    board.put(model, "pump.smg")
    np.testing.assert_array_equal(board.score(X), model.score(X.to_numpy()))
    assert board.get("pump.smg").to_bytes() == model.to_bytes()


def test_mistakes_are_named_and_leave_the_board_usable(board):
    with pytest.raises(UserError, match="no model yet"):
        board.predict(X)
    board.train(X, Y, rounds=2)
    for mistake, words in (
        (lambda: board.predict(X[["heat"]]), "no column 'hum'"),
        (lambda: board.predict(X.to_numpy()[:, :1]), "takes 2 features, not 1"),
        (lambda: board.train(X.assign(hum="damp"), Y), "numbers alone"),
        (lambda: board.predict([1, 2]), "shape"),
        (lambda: board.train(X, Y[1:]), "400 rows"),
        (lambda: board.train(X, Y, cost=-1), "finite"),
        (lambda: board.get("absent.smg"), "No such file"),
        (lambda: board.save("x" * 300), "255 bytes"),
    ):
        with pytest.raises(UserError, match=words):
            mistake()
        assert set(board.predict(X)) == {"fault", "ok"}


def test_saving_onto_a_folder_leaves_nothing_behind(board, tmp_path):
    (tmp_path / "lib").mkdir()
    board.train(X, Y, rounds=2)
    with pytest.raises(UserError, match="directory"):
        board.save("lib")
    assert [path.name for path in tmp_path.iterdir()] == ["lib"]


def test_a_32k_budget_fits_a_64k_heap_and_a_larger_one_is_refused(x64):
    with Board("unix", heap=64 << 10) as board:
        with pytest.raises(UserError, match="Lower --ram"):
            board.train(np.tile(X, 20), Y, ram=200_000)
        board.train(np.tile(X, 5), Y, ram=32 << 10)
