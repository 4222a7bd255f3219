"""Seeded inputs. Rows are all different, or the branch predictor would learn them."""

import numpy as np

from smidgen_shared.plan import learners
from smidgen_shared.spec import choices

FEATURES = 10
CHIPS = ("xtensawin", "rv32imc", "armv6m")

_LIVE = """\
import smidgen
from array import array
model = {model}
row = array("f", range({features}))
with open("rows", "rb") as file:
    for at in range({rows}):
        file.readinto(row)
        model.learn(row, at & 1)
        model.predict(row)
"""


def every_pair() -> list[tuple[str, str]]:
    return [(method, learner) for method in choices("method") for learner in learners(method)]


def noisy_classes(count: int, features: int = FEATURES, seed: int = 0) -> tuple[np.ndarray, ...]:
    """Values and two classes, which overlap enough for trees to grow to their full depth."""
    random = np.random.default_rng(seed)
    values = random.standard_normal((count, features), np.float32)
    risk = (
        values[:, 0] + values[:, 1] * values[:, 2] + 0.5 * values[:, 3] + random.normal(size=count)
    )
    return values, (risk > 0.5).astype(np.int64)


def constructor(method: str, learner: str, features: int = FEATURES, **options: object) -> str:
    """The expression that makes this model on a board."""
    if method.startswith("csq"):
        options["method"] = method
    name = "Query" if "method" in options else "QBad" if method == "qbad" else method.title()
    return f"smidgen.{name}({features}, learner={learner!r}, **{options!r})"


def live_program(model: str, rows: int) -> str:
    """A program that learns and predicts from the file `rows`, holding one row at a time."""
    return _LIVE.format(model=model, features=FEATURES, rows=rows)
