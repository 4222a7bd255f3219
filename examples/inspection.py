"""Learn from a labelled stream: scrapping a good part costs 1, and shipping a bad one 30."""

from array import array

from sensor import measure_part

import smidgen

model = smidgen.Costing(features=4, ram=16_000, rounds=10, drift=True)
part = array("f", (0, 0, 0, 0))
spent = ship_everything = 0

while (is_bad := measure_part(part)) is not None:
    cost = 30 if is_bad else 1
    if model.ready:
        spent += cost * (model.predict(part) != is_bad)
        ship_everything += cost * is_bad
    model.learn(part, is_bad, cost)

print("spent", spent, "instead of", ship_everything)
