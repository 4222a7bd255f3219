"""A model that takes raw samples, and hands a row of window features to the model inside."""

from micropython import const

from smidgen.sensors.window import Window

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_LEARN = const(1)
_PREDICT = const(2)
_SCORE = const(4)
_EXPLAIN = const(8)
_EVERY_CALL = const(15)


class Windowed:
    """`predict`, `score` and `explain` answer None between windows.

    Different calls in a row with the same sample, such as `learn` then `predict`, take it once.
    """

    def __init__(self, inner: "Any") -> None:
        job = inner.job
        self.inner, self.window = inner, Window(job)
        self._labels = bytearray(job.window)  # beside the window's ring; `classes` for none
        self._counts, self._costs = [0] * (job.classes + 1), [1] * job.classes
        self._classes = tuple(range(job.classes))
        self.gap()

    def __getattr__(self, name: str) -> "Any":
        return getattr(self.inner, name)

    def gap(self) -> None:
        """Say that the next sample starts a new recording, so that no window spans the two."""
        self.window.clear()
        self._calls, self._complete = _EVERY_CALL, False

    def _take(self, sample: object, call: int) -> bool:
        window = self.window
        window.reader.read(sample)
        if self._calls & call or not window.repeats():
            self._calls, self._complete = 0, window.push()
            self._labels[window.newest] = len(self._costs)
        self._calls |= call
        return self._complete

    def predict(self, sample: object) -> "int | None":
        return self.inner.predict(self.window.row) if self._take(sample, _PREDICT) else None

    def score(self, sample: object) -> "int | None":
        return self.inner.score(self.window.row) if self._take(sample, _SCORE) else None

    def explain(self, sample: object, count: int = 3) -> "list[int] | None":
        """Positions of features: position // 10 is the channel."""
        return self.inner.explain(self.window.row, count) if self._take(sample, _EXPLAIN) else None

    def learn(self, sample: object, label: "Any" = None, cost: "Any" = 1) -> None:
        """A window gets its commonest label, and the cost last given with that label."""
        label = self._label_of_window(sample, label, cost)
        if label >= 0:
            self.inner.learn(self.window.row, label, self._costs[label])

    def _label_of_window(self, sample: object, label: "Any", cost: "Any") -> int:
        """Take a sample. Return -1 unless it ends a window that can be learned from."""
        counts, classes = self._counts, len(self._costs)
        if self.inner.alarm:
            return 0 if self._take(sample, _LEARN) else -1
        if callable(cost):
            self.learn_action()
        if label is not None and label not in self._classes:
            raise ValueError(f"a label must be None or from 0 to {classes - 1}, not {label}")
        complete = self._take(sample, _LEARN)
        if label is not None:
            label = self._labels[self.window.newest] = int(label)
            self._costs[label] = cost
        if not complete:
            return -1
        for label in range(classes + 1):
            counts[label] = 0
        for label in self._labels:
            counts[label] += 1
        label = counts.index(max(counts))
        return label if label < classes else -1

    def fit(self, source: "Any") -> "Windowed":
        """Train afresh from samples, as `learn` takes them. An item that is None is a gap."""
        if hasattr(source, "__next__"):
            raise ValueError("this source cannot be read again: pass a function that makes it")
        self.inner.fit(source if hasattr(source, "feed") else lambda: self._windows(source))
        self.gap()
        return self

    def _windows(self, source: "Any") -> "Any":
        self.gap()
        items: Any = source() if callable(source) else source
        found = False
        for item in items:
            if item is None:
                self.gap()
                continue
            item = item if isinstance(item, (tuple, list)) else (item, None)
            label = self._label_of_window(item[0], item[1], item[2] if len(item) > 2 else 1)
            if label >= 0:
                found = True
                yield self.window.row, label, self._costs[label]
        if not found:
            raise ValueError("no whole, labelled window, or a source that cannot be read again")

    def frozen(self) -> "Windowed":
        return Windowed(self.inner.frozen())

    def learn_action(self, *_: object) -> None:
        raise ValueError("a window learns from labels alone, not from the costs of actions")
