"""How long work tells its caller how it is going."""

import sys
from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with the work done so far, and all of it."""

Say = Callable[[str], None]
"""Called with a line for the user."""

_WORTH_SAYING = 5.0  # seconds


def no_progress(done: int, total: int) -> None:
    pass


def to_stderr(message: str) -> None:
    print(message, file=sys.stderr)


def announce(say: Say, work: str, seconds: float) -> None:
    """Say how long a transfer will take, if that is long."""
    if seconds < _WORTH_SAYING:
        return
    amount, unit = seconds, "seconds"
    if seconds >= 7200:
        amount, unit = seconds / 3600, "hours"
    elif seconds >= 120:
        amount, unit = seconds / 60, "minutes"
    say(f"{work} will take about {amount:.0f} {unit} at 115,200 baud.")
