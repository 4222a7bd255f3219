"""A detector that looks after itself: it learns once, keeps its model and raises alerts."""

import os

from micropython import const

import smidgen
from smidgen.sensors.smoother import Smoother

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_ROWS_BETWEEN_SAVES = const(50_000)  # under drift; saving wears the flash


class Monitor:
    """Loads the model at `path`, or learns one with `Anomaly`'s options and saves it there."""

    def __init__(self, path: str, features: int, k: int = 3, n: int = 5, **options: "Any") -> None:
        self.path, self._smoother = path, Smoother(k, n)
        if _exists(path):
            self.model = self._restore(features, options)
        elif (folder := path.rpartition("/")[0]) and not _exists(folder):
            raise ValueError(f"there is no folder {folder} to save the model in")
        else:
            self.model = smidgen.Anomaly(features, **options)
        self._job = job = self.model.job
        self._learning = not self.model.ready or bool(job.drift)
        self._saved_at = job.trained if self.model.ready else -1
        self._members_between_saves = max(job.rounds, _ROWS_BETWEEN_SAVES // job.rows_per_round)

    def _restore(self, features: int, options: "dict[str, Any]") -> "Any":
        drift = bool(options.get("drift"))
        model = smidgen.load(self.path, drift=drift, input=options.get("input"))
        job = model.job
        for name in options:
            if not hasattr(job, name):
                raise TypeError(f"unknown option {name}")
        asked = features, options.get("window", job.window), options.get("step", job.step)
        if asked != (job.channels or job.features, job.window, job.step) or not model.alarm:
            raise ValueError(f"{self.path} was made with other settings: remove it to learn anew")
        job.drift = int(drift)
        if "false_alarms" in options:
            model.set_false_alarms(options["false_alarms"])
        return model

    @property
    def state(self) -> str:
        return self.model.state

    def update(self, sample: object) -> bool:
        """Take the sensor's next sample, and say whether to alert. Only saving allocates."""
        model = self.model
        if self._learning:
            model.learn(sample)
            unsaved = abs(self._job.trained - self._saved_at)
            if model.ready and (self._saved_at < 0 or unsaved >= self._members_between_saves):
                model.save(self.path)  # if this fails, the next call tries again
                self._saved_at, self._learning = self._job.trained, bool(self._job.drift)
        return self._smoother.update(model.predict(sample))


def _exists(path: str) -> bool:
    try:
        return bool(os.stat(path))
    except OSError:
        return False
