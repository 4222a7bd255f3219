"""Cost-sensitive query learning (figures 3 and 4 of the sampling paper).

Members estimate what each action costs, from rows on which the ensemble is least sure.
"""

from array import array

import micropython
from micropython import const

from smidgen.rows import EVERYTHING, to_keys
from smidgen.training import Trainer
from smidgen.words import copy_words
from smidgen_shared.buffers import new_buffer

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_UNIT_WEIGHT = const(150 * 4096)
_SAMPLING = const(1)
_EXPONENT_MASK = const(0xFF)
_MANTISSA_MASK = const(0x7FFFFF)
_UNKNOWN = float("nan")
_COST_LISTS = (list, tuple)


class Query(Trainer):
    """`learn` and `fit` take a row with any of these:

    label           its costs are that row of the `costs` matrix, or else 1 for a wrong action
    label, cost     every action but the label costs this
    costs           one for each action, with NaN for those unknown
    action, ask     `ask(row, action)` gives that action's cost, if the row is accepted
    None, ask       `ask(row, None)` gives one for each action, if the row is accepted
    """

    mixed_classes = False

    def __init__(self, *planned: "Any") -> None:
        self.doubt: Any = None
        super().__init__(*planned)
        job = self.job
        self.costs = new_buffer(4, job.classes)
        self._cost_bits = memoryview(self.costs)
        self._cost = array("f", range(job.classes))
        self._cost_keys = new_buffer(4, 2 * job.classes)
        self._matrix = array("I", job.matrix)
        self._labels = tuple(range(job.classes))
        self._ask: Any = None
        self._asked_row = self._action = None
        if job.method == "csq-cu":
            from smidgen.margin import Margin as make
        elif job.method == "csq-ci":
            from smidgen.confidence import Confidence as make
        else:
            return
        self.doubt = make(self)
        self.doubt.refresh(0)

    def learn_action(self, row: object, action: int, cost: "Any") -> None:
        """Learn from a row on which one action was taken, so that only its cost is known."""
        self.reader.read(row)
        self._ask = None
        self._note_action(self._checked(action), cost)
        self.advance(0)

    def take(self, row: object, label: "Any", cost: "Any") -> int:
        self.reader.read(row)
        self._ask = None
        if callable(cost):
            self._action = label if label is None else self._checked(label)
            self._ask, self._asked_row = cost, row
        elif label is None:
            self._note_all(cost)
        elif not isinstance(label, int) and not isinstance(label, float):
            self._note_all(label)
        elif self._matrix:
            if cost != 1:
                raise ValueError("this model has a cost matrix, so rows take no cost of their own")
            actions = self.job.classes
            copy_words(self.costs, 0, self._matrix, self._checked(label) * actions, actions)
        else:
            self._note(self._checked(label), 0, cost)
            if not cost >= 0:
                raise ValueError("a cost must be a finite number, zero or more")
        return 0

    def _checked(self, label: "Any") -> int:
        if label not in self._labels:
            raise ValueError(f"a label must be from 0 to {self.job.classes - 1}, not {label}")
        return self._labels.index(label)

    def _note_action(self, action: int, cost: "Any") -> None:
        self._note(action, cost, _UNKNOWN)

    @micropython.viper
    def _note(self, chosen: int, its_cost, other_cost):
        costs = self._cost
        try:
            for action in range(int(self.job.classes)):
                costs[action] = its_cost if action == chosen else other_cost
        except TypeError:
            raise ValueError("a cost must be a finite number")
        self._note_all(costs)

    @micropython.viper
    def _note_all(self, costs):
        try:
            if costs is not self._cost and isinstance(costs, _COST_LISTS):
                costs = array("f", costs)
            self._cost_bits[EVERYTHING] = costs  # refuses another length or item size
        except Exception:
            raise ValueError(f"give a label, or an array('f') of {self.job.classes} costs")
        if not _are_usable(self.costs, self.job.classes):
            raise ValueError("costs must be finite numbers, or NaN where unknown, but not all NaN")

    def weight(self, number: int) -> int:
        return self.doubt.weight(number) if self.doubt and self.phase == _SAMPLING else _UNIT_WEIGHT

    def store(self, slot: int) -> None:
        super().store(slot)
        if self.phase == _SAMPLING:
            self._store_costs(slot, False)
            if self._ask:
                self._ask_now()
            to_keys(self.costs, self._cost_keys, self.job.classes)
            self._store_costs(slot, True)

    def _ask_now(self) -> None:
        ask, self._ask = self._ask, None
        answer = ask(self._asked_row, self._action)
        if self._action is None:
            self._note_all(answer)
        else:
            self._note_action(self._action, answer)

    @micropython.viper
    def _store_costs(self, slot: int, known: bool):
        """Costs are first marked unknown, which is how they stay if asking for them fails."""
        outcomes = ptr32(self.memory["outcomes"])
        keys = ptr32(self._cost_keys)
        actions = int(self.job.classes)
        for action in range(actions):
            outcomes[slot * actions + action] = keys[action] if known else 0

    def forget(self) -> None:
        self.memory["UNIT"][0] = 0
        super().forget()

    def resume(self) -> None:
        if self.doubt:
            self.doubt.refresh(self.job.members())
        super().resume()


@micropython.viper
def _are_usable(costs: ptr32, count: int) -> bool:
    known = False
    for at in range(count):
        if costs[at] >> 23 & _EXPONENT_MASK != _EXPONENT_MASK:
            known = True
        elif costs[at] & _MANTISSA_MASK == 0:
            return False
    return known
