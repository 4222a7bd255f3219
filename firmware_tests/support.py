"""Helpers for the firmware tests."""

import gc
import sys
from array import array

import micropython
import target

import smidgen
from smidgen.fixed import draw


class raises:
    """`with raises(ValueError, "part of the message"):`"""

    def __init__(self, kind, text=""):
        self.kind, self.text = kind, text

    def __enter__(self):
        pass

    def __exit__(self, kind, error, _):
        assert kind is not None, "nothing was raised"
        if not issubclass(kind, self.kind):
            return False
        assert self.text in str(error), str(error)
        return True


def uniform(key, number):
    return (draw(draw(0, key), number) >> 14) / 65536


def labelled(count, features=3, classes=2, key=1, typecode="f"):
    """Items for `fit`. Class k lifts feature k, and missing any but class 0 costs 3."""
    items = []
    for number in range(count):
        label = draw(draw(1, key), number) % (classes + 1) % classes
        values = [1000 * uniform(key, number * features + at) - 500 for at in range(features)]
        values[label % features] += 1500 * (label > 0)
        row = array(typecode, values if typecode == "f" else [int(value) for value in values])
        items.append((row, label, 3.0 if label else 1.0))
    return items


def accuracy(model, items):
    return sum(model.predict(item[0]) == item[1] for item in items) / len(items)


def without_allocating(function, model, items):
    """Run under `heap_lock()` where that is promised: on the viper path."""
    if not target.NATIVE:
        return function(model, items)
    micropython.heap_lock()
    try:
        return function(model, items)
    finally:
        micropython.heap_unlock()


def unload_library(kept):
    """A board's heap cannot hold the code of every method at once."""
    for name in list(sys.modules):
        if name.startswith("smidgen.") and name not in kept:
            del sys.modules[name]
            if hasattr(smidgen, name[8:]):
                delattr(smidgen, name[8:])
    _live_bytes()


def heap_taken(make):
    """Bytes that the result of `make()` holds on to, once its code has been loaded."""
    made, sizes = make(), []
    for _ in range(3):  # the median, since a stale pointer now and then spoils one
        made = None
        before = _live_bytes()
        made = make()
        sizes.append(_live_bytes() - before)
    return sorted(sizes)[1], made


def _live_bytes():
    _wipe_stack(12)
    gc.collect()
    return gc.mem_alloc()


def _wipe_stack(depth, a=0, b=0, c=0, d=0):
    """The collector is conservative, so a stale pointer on the stack would keep garbage alive."""
    return depth and _wipe_stack(depth - 1)


def file_bytes(path):
    with open(path, "rb") as file:
        return file.read()
