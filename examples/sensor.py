"""Simulated sensors, so that the examples run on the unix port: `micropython vibration.py`.

On a board, replace this file with one that reads yours.
"""

import math
import random

random.seed(1)
_SAMPLES, _FAULT_AT = 130_000, 120_000  # the pump's bearing starts to rattle near the end
_PACES = {"resting": (0.0, 0), "walking": (0.25, 3000), "running": (0.4, 9000)}
_tick = _parts = 0
_pace, _alerting = None, False


def _noise(size):
    return size * (random.random() + random.random() + random.random() - 1.5)


def read(sample):
    """Fill in the next sample of an accelerometer. Return False when the recording ends."""
    global _tick, _pace
    _tick += 1
    speed, swing, rattle = 0.7, 2000, 900 * (_tick > _FAULT_AT)
    if _pace:
        if _tick > 6000:  # after the lesson the wearer does each again, the other way round
            _pace = ("running", "walking", "resting", "")[(_tick - 6001) // 640]
        if not _pace:
            return False
        speed, swing = _PACES[_pace]
    for axis in range(3):
        turning = swing * math.sin(speed * _tick + axis) / (axis + 1)
        knock = rattle * math.sin(2.9 * _tick) * (axis == 1)
        sample[axis] = int(turning + knock + _noise(300) + 16384 * (axis == 2))
    return _tick <= _SAMPLES


def announce(activity):
    global _pace
    _pace = activity


def alert(on):
    global _alerting
    if on != _alerting:
        _alerting = on
        print("sample", _tick, "ALERT" if on else "calm")


def measure_part(part):
    """Fill in a part's measurements. Return whether it is bad, or None at the end of the run."""
    global _parts
    _parts += 1
    is_bad = random.random() < 0.03
    part[0], part[1] = 25 + _noise(0.1) + 0.12 * is_bad, 101_300 + _noise(40) - 35 * is_bad
    part[2], part[3] = _noise(1), 0.002 + _noise(0.0001)
    return is_bad if _parts <= 20_000 else None
