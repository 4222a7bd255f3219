"""Learn how a machine shakes where it is installed, then watch it. Save this as main.py."""

from array import array

from sensor import alert, read  # yours: `read(sample)` waits for a sample and fills the array

import smidgen

monitor = smidgen.Monitor("normal.smg", features=3, window=64, input="int16", ram=24_000)
sample = array("h", (0, 0, 0))
while read(sample):
    alert(monitor.update(sample))
