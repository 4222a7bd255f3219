"""Moving 32-bit words, which Python itself cannot touch without allocating."""

import micropython


@micropython.viper
def copy_words(target: ptr32, to: int, source: ptr32, at: int, count: int):
    """Copies upwards, so the target may overlap the source from below."""
    for offset in range(count):
        target[to + offset] = source[at + offset]


@micropython.viper
def clear_halves(target: ptr16, count: int):
    for at in range(count):
        target[at] = 0
