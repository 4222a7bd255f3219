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
