"""Alert smoothing, so that one odd window wakes nobody."""


class Smoother:
    """Alerts while at least `k` of the last `n` answers were alarms."""

    def __init__(self, k: int = 3, n: int = 5) -> None:
        if not 1 <= k <= n <= 255:
            raise ValueError("smoothing needs 1 <= k <= n <= 255")
        self._needed, self._answers = k, bytearray(n)
        self._oldest = self._alarms = 0

    def update(self, answer: "int | None") -> bool:
        """Take what `predict` returned, where None is no answer, and say whether to alert."""
        if answer is not None:
            alarm = int(answer != 0)
            self._alarms += alarm - self._answers[self._oldest]
            self._answers[self._oldest] = alarm
            self._oldest = (self._oldest + 1) % len(self._answers)
        return self._alarms >= self._needed
