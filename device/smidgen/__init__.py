"""Learn to spot rare, costly events on a microcontroller, inside a RAM budget.

    model = smidgen.Costing(features=6, classes=2, ram=24_000)
    model.learn(row, label, cost)
    model.predict(row)

Code loads on first use, so that a program pays only for what it needs. docs/board-api.md lists
the options. This package runs on MicroPython; on a computer, import `smidgen_host`.
"""

import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def Costing(features: int, classes: int = 2, ram: int = 32768, **options: "Any") -> "Any":
    """A classifier that samples each row in proportion to the cost of getting it wrong."""
    return create("costing", features, classes, ram, options)


def Bagging(features: int, classes: int = 2, ram: int = 32768, **options: "Any") -> "Any":
    """A classifier that samples every row alike, whatever it costs."""
    return create("bagging", features, classes, ram, options)


def Query(
    features: int, classes: int = 2, ram: int = 32768, method: str = "csq-cu", **options: "Any"
) -> "Any":
    """Picks the cheapest of `classes` actions, learning from the rows it is least sure of."""
    if method[:3] != "csq":
        raise ValueError("method must be csq-cu, csq-ci or csq-random")
    return create(method, features, classes, ram, options)


def Anomaly(features: int, ram: int = 32768, **options: "Any") -> "Any":
    """A detector that learns from normal rows alone, by the distance to the nearest of them."""
    return create("anomaly", features, 2, ram, options)


def QBad(features: int, ram: int = 32768, **options: "Any") -> "Any":
    """A detector that learns to tell normal rows from synthetic ones."""
    return create("qbad", features, 2, ram, options)


def load(path: str, learn: bool = False, drift: bool = False, input: "str | None" = None) -> "Any":
    """Read a model. It only predicts, in little memory, unless asked to `learn` or `drift`.

    `learn` goes on where the saved model left off. `drift` also keeps replacing the oldest
    member. `input` changes the type of row that the model takes.
    """
    return _windowed(staged(_load, path, learn, drift, input))


def __getattr__(name: str) -> "Any":
    if name == "Monitor":
        from smidgen.sensors.monitor import Monitor as found
    elif name == "Smoother":
        from smidgen.sensors.smoother import Smoother as found
    elif name == "Log":
        from smidgen.log import Log as found
    else:
        raise AttributeError(name)
    return found


def create(*request: "Any") -> "Any":
    """A trainer, from what `plan` takes or from a packed job alone.

    It plans, loads the training code and allocates, each in the room that the last has left.
    """
    planned = staged(_plan, *request)
    make, make_learner = staged(_classes, planned[0])
    return _windowed(make(make_learner, *planned))


def _windowed(model: "Any") -> "Any":
    if not model.job.window or hasattr(model, "inner"):
        return model
    from smidgen.sensors.windowed import Windowed

    return Windowed(model)


def _load(*arguments: "Any") -> "Any":
    from smidgen.storage import load

    return load(*arguments)


def _plan(*arguments: "Any") -> "Any":
    from smidgen_shared.plan import buffers, plan, replan, schedule, survey_rows

    job = (plan if len(arguments) > 1 else replan)(*arguments)
    pauses = schedule(job, job.warmup, True), schedule(job, job.rows_per_round, False)
    return job, buffers(job), pauses, survey_rows(job)


def _classes(job: "Any") -> "Any":
    # The usual job skips the registry, since each name in it would stay on the heap.
    if job.method == "costing" and job.learner == "tree" and not job.matrix:
        from smidgen.learners.tree import Tree
        from smidgen.methods.costing import Costing as Method

        return Method, Tree
    from smidgen.registry import learner_class, method_class

    return method_class(job), learner_class(job)


def staged(stage: "Callable[..., Any]", *arguments: "Any") -> "Any":
    """Run a function that loads code for a moment, and unload that code after it.

    Collecting often keeps what survives close together, so that large buffers still fit.
    """
    threshold = gc.threshold()
    gc.threshold(gc.mem_free() // 64)
    try:
        return stage(*arguments)
    finally:
        gc.threshold(threshold)
        # The host's linker makes these bundles. An install from source has none to unload.
        bundles = "_spec _limits _sizes _scratch _read _write _files _requests registry"
        for name in bundles.split():
            sys.modules.pop("smidgen." + name, None)
            globals().pop(name, None)
        gc.collect()
