"""The slides' bound on false negatives."""

import math

from smidgen_host.errors import UserError


def false_negative_bound(
    level: float, *, rare_share: float, views: int, miss: float, false_alarm: float, border: float
) -> float:
    """At most this chance that `level` or more of the rows called common are rare.

    `miss` and `false_alarm` are one view's error rates, and `border` its mean share of the border
    degree. This is Hoeffding's bound, so it takes the views to be independent, which coupling
    makes untrue, and it never falls below exp(-2 * views). It is 1 where it says nothing.
    """
    rates = (miss, false_alarm, border)
    if not (0 < level < 1 and 0 < rare_share < 1 and views >= 1):
        raise UserError("level and rare_share must lie between 0 and 1, and views be at least 1.")
    if not all(0 <= rate <= 1 for rate in rates):
        raise UserError("miss, false_alarm and border must be from 0 to 1.")
    highest, lowest = rare_share * (1 - level), -level * (1 - rare_share)
    mean = (1 - border) * (highest * miss + lowest * (1 - false_alarm))
    return math.exp(-2 * views * (min(mean, 0) / (highest - lowest)) ** 2)
