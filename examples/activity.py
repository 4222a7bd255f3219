"""Record a few activities into the board's flash, train from that log, then recognise them."""

from array import array

from sensor import announce, read

import smidgen

ACTIVITIES = ("resting", "walking", "running")
sample = array("h", (0, 0, 0))

with smidgen.Log("activities.log", features=3, input="int16") as log:
    for label, name in enumerate(ACTIVITIES):
        announce(name)  # tells the wearer what to do
        for _ in range(2000):
            read(sample)
            log.append(sample, label)
        log.gap()

model = smidgen.Bagging(3, len(ACTIVITIES), ram=24_000, window=64, input="int16").fit(log)
model.save("activities.smg")

while read(sample):
    label = model.predict(sample)
    if label is not None:  # a window has just ended
        print(ACTIVITIES[label])
