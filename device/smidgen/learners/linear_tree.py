"""A regression tree whose leaves hold, for each action, a linear model of two ranks.

Terms are found one at a time, each on what the last has left: matching pursuit. A term is a
saving, never below zero, and adding it to the outcomes leaves the residuals.
"""

import micropython
from micropython import const

from smidgen.fixed import exp2, log2
from smidgen.learners.regression import RegressionTree, shifted
from smidgen.ranks import rank, top_bin
from smidgen.regrets import bits_over
from smidgen.words import copy_words

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from array import array
    from collections.abc import Iterator

_TERMS = const(2)
_RIDGE = const(32 * 1365)
_OCTAVE = const(4096)
_RANK_BITS = const(7)
_TOP_RANK = const(127)
_MORE = const(0x40)
_LINEAR = const(0x80)
_HIGH_SHIFT = const(14)
_ENTRY_SLOT = const(0xFFF)
_NODE_FIELDS = const(7)
_START = const(0)
_STOP = const(1)
_CHILD = const(6)
_MODEL = const(5)  # of a leaf, in place of its cut: where its words are in `models`
_MODEL_WORDS = const(5)  # for each action: two terms of two words, and a constant

# Rows of `estimates` after the priors, each with a word for every action.
_LEAF_PRIOR = const(1)
_TERM_GAIN = const(2)  # of the best term so far, as are the rest
_TERM_SLOT = const(3)
_TERM_CENTRE = const(4)  # the mean of the rank in that slot
_TERM_VOTE = const(5)


class LinearTree(RegressionTree):
    def steps(self) -> "Iterator[int]":
        return self._with_models(super().steps())

    def _with_models(self, growing: "Iterator[int]") -> "Iterator[int]":
        job, nodes, estimates = self.job, self.memory["nodes"], self.estimates
        actions = job.classes
        while True:
            work = next(growing)
            while work:
                yield work
                work = next(growing)
            model = 0
            for number in range(self.count):
                node = number * _NODE_FIELDS
                if nodes[node + _CHILD]:
                    continue
                rows = nodes[node + _STOP] - nodes[node + _START]
                copy_words(estimates, _LEAF_PRIOR * actions, estimates, 0, actions)
                for term in range(_TERMS):
                    self._forget_terms()
                    self.sum_node(node, -1)
                    for feature in range(job.features):
                        if not self.kinds[feature]:
                            self.sum_node(node, self.column(feature))
                            self._try_terms(feature)
                            yield (rows + 12 * job.bins + 100) * actions
                    for action in range(actions):
                        self._add_term(node, action, model + _MODEL_WORDS * action + 2 * term)
                        yield 2 * rows + 12 * job.bins
                self._add_constants(node, model)
                nodes[node + _MODEL] = model
                model += _MODEL_WORDS * actions
            yield 0

    def _forget_terms(self) -> None:
        estimates, actions = self.estimates, self.job.classes
        for action in range(actions):
            estimates[_TERM_GAIN * actions + action] = estimates[_TERM_VOTE * actions + action] = 0
            estimates[_TERM_SLOT * actions + action] = 2 * self.job.features

    @micropython.viper
    def _try_terms(self, feature: int):
        """Regress each action on this feature's rank. Slopes and gains are worked out as logs."""
        job = self.job
        cells = ptr32(self.cells)
        estimates = ptr32(self.estimates)
        actions = int(job.classes)
        bins = int(job.bins)
        top = top_bin(self.memory["EDGE"], feature * bins, bins)
        for action in range(actions):
            rows = cells[2 * (bins * actions + action)]
            if rows == 0:
                continue
            mean = cells[2 * (bins * actions + action) + 1] // rows
            centre = spread = variance = covariance = 0
            for found in range(bins):
                cell = 2 * (found * actions + action)
                centre += cells[cell] * int(rank(found, top))
                residual = cells[cell + 1] - cells[cell] * mean
                spread += residual if residual > 0 else 0 - residual
            centre //= rows
            shift = int(bits_over(spread, 1 << 22))  # so that the covariance fits 29 bits
            for found in range(bins):
                cell = 2 * (found * actions + action)
                offset = int(rank(found, top)) - centre
                covariance += (cells[cell + 1] - cells[cell] * mean >> shift) * offset
                variance += cells[cell] * offset * offset
            if covariance == 0:
                continue
            falling = int(covariance > 0)
            size = int(log2(covariance if falling else 0 - covariance)) + shift * _OCTAVE
            log_slope = size - int(log2(variance + _RIDGE))
            if size + log_slope > estimates[_TERM_GAIN * actions + action]:
                estimates[_TERM_GAIN * actions + action] = size + log_slope
                estimates[_TERM_SLOT * actions + action] = (2 + falling) * int(
                    job.features
                ) + feature
                estimates[_TERM_CENTRE * actions + action] = (
                    _TOP_RANK - centre if falling else centre
                )
                estimates[_TERM_VOTE * actions + action] = int(self._vote_for(log_slope, rows))

    def _vote_for(self, log_slope: int, rows: int) -> int:
        steepest = log2(min((1 << 27) // rows, 1 << 22))  # keeps all sums in 29 bits
        size = min(log_slope + _RANK_BITS * _OCTAVE, steepest) + self.vote_shift * _OCTAVE
        return min(exp2(max(15 * _OCTAVE - size, 0)), self.most_vote // 4)

    def _add_term(self, node: int, action: int, at: int) -> None:
        job, estimates, models = self.job, self.estimates, self.memory["models"]
        actions = job.classes
        vote, slot = (
            estimates[_TERM_VOTE * actions + action],
            estimates[_TERM_SLOT * actions + action],
        )
        models[at], models[at + 1] = vote << _HIGH_SHIFT | action | _LINEAR | _MORE, slot
        slope = shifted(vote, -self.vote_shift, 1 << 23)
        centre = estimates[_TERM_CENTRE * actions + action]
        estimates[_LEAF_PRIOR * actions + action] += slope * centre >> _RANK_BITS
        self._add_savings(self.memory["nodes"], node, action, slot, slope)

    @micropython.viper
    def _add_savings(self, nodes: ptr16, node: int, action: int, slot: int, slope: int):
        job = self.job
        outcomes = ptr32(self.outcomes)
        entries = ptr32(self.reservoir.entries)
        sample = ptr8(self.sample)
        savings = ptr32(self.cells)  # by bin
        actions = int(job.classes)
        bins = int(job.bins)
        feature = slot % int(job.features)
        top = top_bin(self.memory["EDGE"], feature * bins, bins)
        for found in range(bins):
            rising = int(rank(found, top))
            ranked = rising if slot < 3 * int(job.features) else _TOP_RANK - rising
            savings[found] = slope * ranked >> _RANK_BITS
        column = int(self.column(feature))
        for row in range(nodes[node + _START], nodes[node + _STOP]):
            place = entries[row] & _ENTRY_SLOT
            if outcomes[place * actions + action]:
                found = sample[(column >> 3) + place] >> (column & 7) & bins - 1
                outcomes[place * actions + action] += savings[found]

    def _add_constants(self, node: int, model: int) -> None:
        cells, first, actions = self.cells, self.totals_at, self.job.classes
        self.find_losses(node, _LEAF_PRIOR * actions, self.most_vote // 2)
        worst = 0
        for action in range(actions):
            worst = max(worst, cells[first + action])
        for action in range(actions):
            word = worst - cells[first + action] << _HIGH_SHIFT | action
            at = model + _MODEL_WORDS * action + 2 * _TERMS
            self.memory["models"][at] = word | _MORE * (action < actions - 1)

    def emit_leaf(self, node: int, code: "array[int]", at: int) -> int:
        words = self.job.leaf_votes()
        copy_words(code, at, self.memory["models"], self.memory["nodes"][node + _MODEL], words)
        most = 0
        for action in range(self.job.classes):
            reach = 0
            for vote in range(_TERMS + 1):
                reach += code[at + _MODEL_WORDS * action + 2 * vote] >> _HIGH_SHIFT
            most = max(most, reach)
        return most
