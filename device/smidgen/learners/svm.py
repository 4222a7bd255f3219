"""A linear SVM: subgradient descent, with momentum, on Crammer and Singer's hinge loss.

Its inputs are each number's rank and missing flag, and a flag for each category.
"""

import micropython
from micropython import const

from smidgen.learners.stagewise import Stagewise, move
from smidgen.ranks import rank, top_bin

_HINGE = const(2048)
_DECAY_BITS = const(6)
_FULL_STEP = const(98304)
_SVM_STAGES = const(32)
_GRADIENT_BITS = const(12)
_HALF_RANK_BITS = const(6)
_PULL_BITS = const(8)
_NO_VOTE = const(0x8000)
_AT_REST = const(1 << 20)  # added to speeds, to store them unsigned


class Svm(Stagewise):
    stages = _SVM_STAGES

    @micropython.viper
    def pull(self, lead: int) -> int:
        return int(lead < _HINGE) << _PULL_BITS

    @micropython.viper
    def move_feature(self, feature: int):
        """Inputs are centred on the rows that pull, so that no step also shifts the prior.

        Speeds stay below 2**16 and steps below 11,000, so their products fit 31 bits.
        """
        job = self.job
        ups = ptr32(self.cells)
        downs = ptr32(self.rivals)
        member = ptr16(self.member)
        speeds = ptr32(self.memory["speeds"])
        bins = int(job.bins)
        classes = int(job.classes)
        count = bins * classes
        pulled = int(self.pulled)
        step = int(self._step())
        is_category = ptr8(self.kinds)[feature]
        top = 0 if is_category else int(top_bin(self.memory["EDGE"], feature * bins, bins))
        centre = 0
        for found in range(bins):
            centre += int(self._mass(found)) * int(rank(found, top))
        centre //= pulled
        for label in range(classes):
            slope = 0
            for found in range(bins):
                cell = found * classes + label
                slope += (int(rank(found, top)) - centre) * (ups[cell] - downs[cell])
            speed = speeds[feature * classes + label] - _AT_REST if self.stage else 0
            speed = (slope << _HALF_RANK_BITS) // pulled + (7 * speed >> 3)
            speeds[feature * classes + label] = speed + _AT_REST
        for found in range(bins):
            offset = int(rank(found, top)) - centre
            mass = int(self._mass(found))
            for label in range(classes):
                cell = found * classes + label
                speed = speeds[feature * classes + label] - _AT_REST
                gradient = offset * speed >> _HALF_RANK_BITS
                if is_category or found == 0:
                    expected = mass * (ups[count + label] - downs[count + label]) // pulled
                    flag = ups[cell] - downs[cell] - expected
                    gradient += 2 * ((flag << _GRADIENT_BITS) // pulled)
                cell += feature * count
                decay = member[cell] - _NO_VOTE >> _DECAY_BITS
                move(self.member, cell, (gradient * step >> _GRADIENT_BITS) - decay)

    @micropython.viper
    def _mass(self, found: int) -> int:
        """The weight that pulls from one bin."""
        ups = ptr32(self.cells)
        classes = int(self.job.classes)
        mass = 0
        for cell in range(found * classes, found * classes + classes):
            mass += ups[cell]
        return mass

    def move_prior(self, first: int) -> None:
        for label in range(self.job.classes):
            net = self.cells[self.totals_at + label] - self.rivals[self.totals_at + label]
            move(self.member, first + label, net * self._step() // self.pulled)

    def _step(self) -> int:
        """It falls to nothing, and is shorter where many features may say the same."""
        return _FULL_STEP * (_SVM_STAGES - self.stage) // _SVM_STAGES // (self.job.features + 8)
