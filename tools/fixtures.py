"""`python -m tools.fixtures`: a model file for each method and learner, with its answers.

Later versions must open these and answer alike, so a released fixture is never replaced.
"""

import argparse
from pathlib import Path

import numpy as np

from smidgen_host.board.examples import covering_pairs, example
from smidgen_host.model_file import SavedModel
from smidgen_host.reference.training import fit
from tools.environment import ROOT

FOLDER = ROOT / "host" / "tests" / "fixtures"
_PROBES = 24


def fixture_path(method: str, learner: str) -> Path:
    return FOLDER / f"{method}-{learner}.smg"


def expected_answers(fixture: Path) -> tuple[np.ndarray, np.ndarray]:
    """Rows, and the predictions and scores that the model gave them when it was saved."""
    table = np.loadtxt(fixture.with_suffix(".csv"), delimiter=",", skiprows=1)
    return table[:, :-2].astype(np.float32), table[:, -2:].T.astype(np.int32)


def _write(method: str, learner: str) -> None:
    job, rows = example(method, learner)
    model, path = SavedModel(fit(job, rows)), fixture_path(method, learner)
    model.save(path)
    probes = np.asarray(rows.features[:_PROBES])
    header = ",".join([*(f"x{at}" for at in range(probes.shape[1])), "prediction", "score"])
    table = np.column_stack([probes, *model.answers(probes)])
    np.savetxt(path.with_suffix(".csv"), table, "%.10g", ",", header=header, comments="")
    print(path.relative_to(ROOT))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.fixtures", description=__doc__)
    parser.add_argument("--replace", action="store_true", help="also write those that exist")
    replace = parser.parse_args().replace
    FOLDER.mkdir(exist_ok=True)
    for pair in covering_pairs():
        if replace or not fixture_path(*pair).exists():
            _write(*pair)


if __name__ == "__main__":
    main()
