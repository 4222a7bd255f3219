"""Boosted naive Bayes: each stage adds a share of naive Bayes on the reweighted rows."""

import micropython
from micropython import const

from smidgen.fixed import exp2, log2
from smidgen.learners.stagewise import Stagewise, move

_PULL_BITS = const(8)
_BOOST_SMOOTHING_ROWS = const(4)
_BOOST_RATE = const(512)


class BoostedBayes(Stagewise):
    stages = 16

    @micropython.viper
    def pull(self, lead: int) -> int:
        """The rival's probability, when a lead is the log of the odds."""
        odds = int(exp2(lead if lead > 0 else 0 - lead))
        return ((odds if lead > 0 else 1 << 15) << _PULL_BITS) // (odds + (1 << 15))

    @micropython.viper
    def move_feature(self, feature: int):
        """Compare where a class's upward and downward pulls fall, with both scaled alike."""
        ups = ptr32(self.cells)
        downs = ptr32(self.rivals)
        count = int(self.totals_at)
        classes = int(self.job.classes)
        smoothing = _BOOST_SMOOTHING_ROWS * int(self.reservoir.unit)
        rate = _BOOST_RATE // (int(self.job.features) + 4) + 1
        for cell in range(count):
            if ups[cell] or downs[cell]:
                all_up = ups[count + cell % classes]
                all_down = downs[count + cell % classes]
                both = all_up + all_down >> 1
                up = int(log2(ups[cell] * both // (all_up + 1) + smoothing))
                down = int(log2(downs[cell] * both // (all_down + 1) + smoothing))
                move(self.member, feature * count + cell, (up - down) * rate >> 8)

    def move_prior(self, first: int) -> None:
        smoothing = _BOOST_SMOOTHING_ROWS * self.reservoir.unit
        for label in range(self.job.classes):
            up, down = self.cells[self.totals_at + label], self.rivals[self.totals_at + label]
            move(self.member, first + label, log2(up + smoothing) - log2(down + smoothing) >> 1)
