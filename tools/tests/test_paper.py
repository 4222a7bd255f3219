"""The reproduction of the paper, on made-up files that are laid out as the KDD-98 cup's are."""

import numpy as np
import pytest

from tools.paper.costing import resample
from tools.paper.marketing import Campaign, full_kdd98, trained
from tools.paper.query import by_round, without_sampling


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    """Donors with a LASTGIFT above 30 give 10 dollars: 100 of each file's 400."""
    folder = tmp_path_factory.mktemp("cup")
    lasts = np.random.default_rng(0).permutation(400) % 40 + 1
    inputs = [f"{'AB'[n % 2]},{last},{n}" for n, last in enumerate(lasts)]
    targets = ["1,10" if last > 30 else "0,0" for last in lasts]
    files = {
        "cup98LRN.txt": ["STATE,LASTGIFT,CONTROLN,TARGET_B,TARGET_D"]
        + [f"{row},{target}" for row, target in zip(inputs, targets, strict=True)],
        "cup98VAL.txt": ["STATE,LASTGIFT,CONTROLN", *inputs],
        "valtargt.txt": ["CONTROLN,TARGET_B,TARGET_D"]
        + [f"{n},{targets[n]}" for n in reversed(range(400))],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines))
    return full_kdd98(folder)


BEST = 100 * (10 - 0.68)


def test_test_rows_get_their_own_gifts(cup):
    assert [column.name for column in cup.rows.names.columns] == ["STATE", "LASTGIFT"]
    assert cup.everyone == pytest.approx(BEST - 300 * 0.68)
    assert cup.profits(trained("costing", 32768, rounds=3), range(2)) == pytest.approx(BEST, 0.01)


def test_cross_validation_counts_each_row_once(cup):
    folded = Campaign("folded", cup.rows, in_dollars=False)
    profits = folded.profits(trained("costing", 32768, rounds=3), range(2))
    assert profits == pytest.approx(BEST, 0.02)
    assert folded.everyone == pytest.approx(0) and folded.savings(np.array(BEST)) == pytest.approx(
        1
    )


def test_the_baselines_learn(cup):
    assert np.array(resample(cup.rows, cup.test, 0, "svm")) == pytest.approx(BEST, 0.05)
    assert without_sampling(cup.rows, cup.test, 0, "tree") == pytest.approx(BEST, 0.05)
    assert by_round(cup.rows, cup.test, 0, "csq-ci", "tree")[-1] == pytest.approx(BEST, 0.05)
