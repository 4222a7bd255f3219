"""Ten features for each channel of a window of samples. docs/sensors.md defines them.

Each window takes its scale from its own largest sample, so nothing is ever clipped, and the
features come out as float32 bits in the sensor's own units.
"""

import micropython
from micropython import const

from smidgen.floats import exponent, scaled
from smidgen.rows import Reader
from smidgen.words import copy_words
from smidgen_shared.buffers import new_buffer
from smidgen_shared.job import Job

_PER_CHANNEL = const(10)
_MEAN = const(0)
_DEVIATION = const(1)
_MINIMUM = const(2)
_MAXIMUM = const(3)
_MEAN_STEP = const(4)
_CROSSINGS = const(5)
_FIRST_BAND = const(6)
_LEVEL_BITS = const(10)  # a window's range is cut into this many bits, so its squares can be summed
_FRACTION_BITS = const(5)
_UNIT_EXPONENT = const(150)  # at which a float's last bit is worth 1
_WHOLE_BIAS = const(1 << 29)


class Window:
    def __init__(self, job: Job) -> None:
        self.size, self.step, self.channels = job.window, job.step, job.channels
        self.reader = Reader(job.channels, job.input)
        self.ring = new_buffer(4, job.window * job.channels)  # keys, sample by sample
        self.row = new_buffer(4, job.features)
        self._levels, self._found = new_buffer(4, job.window), new_buffer(4, _PER_CHANNEL)
        self.newest = 0
        self.clear()

    def clear(self) -> None:
        self._wanted = self.size

    @micropython.viper
    def repeats(self) -> bool:
        """Whether the sample in the reader equals the newest one here."""
        keys = ptr32(self.reader.keys)
        ring = ptr32(self.ring)
        channels = int(self.channels)
        first = int(self.newest) * channels
        for channel in range(channels):
            if keys[channel] != ring[first + channel]:
                return False
        return True

    @micropython.viper
    def push(self) -> bool:
        """Take in the reader's sample. Return whether it ends a window, now described by `row`."""
        channels = int(self.channels)
        newest = (int(self.newest) + 1) % int(self.size)
        copy_words(self.ring, newest * channels, self.reader.keys, 0, channels)
        self.newest = newest
        wanted = int(self._wanted) - 1
        self._wanted = wanted if wanted else int(self.step)
        if wanted == 0:
            self._describe_all()
        return wanted == 0

    def _describe_all(self) -> None:
        levels, found, size = self._levels, self._found, self.size
        for channel in range(self.channels):
            _unroll(levels, self.ring, size, self.newest, channel, self.channels)
            _describe(found, levels, size)
            copy_words(self.row, channel * _PER_CHANNEL, found, 0, _PER_CHANNEL)


@micropython.viper
def _unroll(keys: ptr32, ring: ptr32, size: int, at: int, channel: int, channels: int):
    """One channel's keys, oldest first, given where the newest is."""
    for sample in range(size):
        at = at + 1 if at + 1 < size else 0
        keys[sample] = ring[at * channels + channel]


@micropython.viper
def _describe(found, keys, size: int):
    """Put the features of these keys in `found`, using up the keys."""
    levels = ptr32(keys)
    out = ptr32(found)
    least = 0
    most = 0
    for at in range(size):
        if uint(levels[at]) < uint(levels[least]):
            least = at
        if uint(levels[at]) > uint(levels[most]):
            most = at
    scale = int(max(exponent(keys, least), exponent(keys, most)))
    if levels[least] == 0 or scale == 0xFF:  # a missing or infinite sample
        for at in range(_PER_CHANNEL):
            out[at] = uint(0x7FC) << 20
        return
    lowest = int(scaled(keys, least, scale))
    highest = int(scaled(keys, most, scale))
    shift = 0
    while highest - lowest >> shift >= 1 << _LEVEL_BITS:
        shift += 1
    total = 0
    for at in range(size):
        levels[at] = int(scaled(keys, at, scale)) - lowest >> shift
        total += levels[at]
    fine_mean = total * 256 // size
    out[_MEAN] = (
        _WHOLE_BIAS + lowest + (fine_mean << shift - 8 if shift > 8 else fine_mean >> 8 - shift)
    )
    out[_MINIMUM] = _WHOLE_BIAS + lowest
    out[_MAXIMUM] = _WHOLE_BIAS + highest
    _spreads(found, keys, size, fine_mean + 128 >> 8)
    _wholes_to_floats(found)
    for at in range(_PER_CHANNEL):
        if out[at] and at != _CROSSINGS:
            field = (out[at] >> 23 & 0xFF) + scale - _UNIT_EXPONENT
            if at == _DEVIATION or at >= _MEAN_STEP:
                field += shift - _FRACTION_BITS
            head = (field if field < 0xFE else 0xFE) | out[at] >> 23 & 0x100  # with the sign
            out[at] = head << 23 | out[at] & 0x7FFFFF if field > 0 else 0


@micropython.viper
def _wholes_to_floats(words: ptr32):
    """Integers below 2**24 in size, stored plus WHOLE_BIAS, become their float32 bits."""
    for at in range(_PER_CHANNEL):
        value = words[at] - _WHOLE_BIAS
        head = _UNIT_EXPONENT  # and the sign
        if value < 0:
            value = 0 - value
            head += 256
        if value:
            while value < 1 << 23:
                value <<= 1
                head -= 1
            value = head << 23 | value & 0x7FFFFF
        words[at] = value


@micropython.viper
def _spreads(out: ptr32, levels: ptr32, size: int, middle: int):
    """The features that measure movement, from 10-bit levels, whose squares sum below 2**30."""
    squares = 0
    steps = 0
    crossings = 0
    before = levels[0]
    for at in range(size):
        level = levels[at]
        squares += (level - middle) * (level - middle)
        steps += level - before if level > before else before - level
        crossings += int(level > middle) ^ int(before > middle)
        before = level
    out[_DEVIATION] = _WHOLE_BIAS + int(_root_mean(squares, size))
    out[_MEAN_STEP] = _WHOLE_BIAS + (steps << _FRACTION_BITS) // (size - 1)
    out[_CROSSINGS] = _WHOLE_BIAS + crossings
    # Haar's wavelet: the differences within pairs, then the same of the pairs' means.
    for band in range(_FIRST_BAND, _PER_CHANNEL):
        size >>= 1
        squares = 0
        for at in range(size):
            even = levels[2 * at]
            odd = levels[2 * at + 1]
            squares += (even - odd) * (even - odd)
            levels[at] = even + odd >> 1
        out[band] = _WHOLE_BIAS + int(_root_mean(squares, size if size else 1))


@micropython.viper
def _root_mean(squares: int, count: int) -> int:
    """The square root of a mean below 2**20, with FRACTION_BITS."""
    mean = (squares // count << 2 * _FRACTION_BITS) + (
        squares % count << 2 * _FRACTION_BITS
    ) // count
    root = 0
    bit = 1 << 14
    while bit:
        if (root + bit) * (root + bit) <= mean:
            root += bit
        bit >>= 1
    return root
