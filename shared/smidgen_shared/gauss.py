"""The Gaussian tail as a table of logarithms, in which it cannot underflow."""

from array import array

# fmt: off
# -1024 * log2(P(Z > i / 4)) for a standard normal Z
TAIL = array("H", (
    1024, 1349, 1737, 2193, 2720, 3320, 3998, 4753, 5589, 6507, 7507, 8592, 9762, 11017, 12359,
    13788, 15305, 16910, 18603, 20385, 22256, 24216, 26266, 28405, 30635, 32954, 35364, 37865,
    40455, 43137, 45909, 48772, 51726,
))
# fmt: on

_UNIT_WEIGHT = 150 * 4096


def tail_weight(z: int) -> int:
    """The log acceptance weight P(Z > z / 256). Past 8, where no draw reaches, it stays level."""
    at = min(z, 2047) >> 6
    low = TAIL[at]
    return _UNIT_WEIGHT - 4 * low - ((TAIL[at + 1] - low) * (min(z, 2047) & 63) >> 4)


def margin_weight(margin: int, members: int) -> int:
    """The paper's gauss(k/2, sqrt(k)/2, (k + M)/2), which is the tail at M / sqrt(k)."""
    root, square = 1 << 13, members << 16  # the root of the largest square, of 1,024 members
    while root and root > square // root:
        root = root + square // root >> 1
    return tail_weight((margin << 16) // root if root else 0)
