"""A classification tree, grown best split first. A stump is one with two leaves."""

import micropython
from micropython import const

from smidgen.fixed import draw
from smidgen.learners.learner import Learner
from smidgen.sample import histogram, totals

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from array import array
    from collections.abc import Callable, Iterator

_TREE_HEAD = const(2)
_SPLIT = const(0x1000)
_EQUALS = const(0x2000)
_MORE = const(0x40)
_HIGH_SHIFT = const(14)
_FULL_VOTE = const(4095)
_CATEGORY = const(1)
_ENTRY_SLOT = const(0xFFF)
_GROUP_WORK = const(2000)

# A node of the growing tree.
_NODE_FIELDS = const(7)
_START = const(0)  # its rows are entries[START:STOP]
_STOP = const(1)
_DEPTH = const(2)
_GAIN = const(3)
_FEATURE = const(4)
_CUT = const(5)  # the last bin on the left, plus MISSING_RIGHT
_CHILD = const(6)  # the left one, or 0 for a leaf; the right one follows it
_SIZE = const(_GAIN)  # once it has grown: words in its subtree
_PLACE = const(_DEPTH)  # and where they go
_MISSING_RIGHT = const(0x100)
_CUT_BIN = const(0xFF)


class Tree(Learner):
    gain: "Callable[[], int]"

    def steps(self) -> "Iterator[int]":
        job, nodes = self.job, self.memory["nodes"]
        while True:
            self.count = searched = 0
            self._add_node(0, self.reservoir.size, 0)
            while self.count < 2 * job.leaves - 1:
                while searched < self.count:
                    node = searched * _NODE_FIELDS
                    if nodes[node + _DEPTH] < job.depth and self.is_mixed(node):
                        work = nodes[node + _STOP] - nodes[node + _START] + self.scan_work
                        group = _GROUP_WORK // work + 1
                        wanted, first = min(job.tries, job.features), 0
                        while wanted:
                            stop = min(first + group, job.features)
                            wanted, first = self._search_some(searched, first, stop, wanted), stop
                            yield work * group
                    searched += 1
                node = _best_leaf(nodes, self.count)
                if node < 0:
                    break
                self._split(nodes, node)
            yield 0

    def _add_node(self, start: int, stop: int, depth: int) -> None:
        nodes, node = self.memory["nodes"], self.count * _NODE_FIELDS
        nodes[node + _START], nodes[node + _STOP], nodes[node + _DEPTH] = start, stop, depth
        nodes[node + _GAIN] = nodes[node + _CHILD] = 0
        self.count += 1

    def merits(self, node: int) -> int:
        """Sum a node's classes into the cells from `totals_at`. Return a full vote's lead."""
        nodes, reservoir = self.memory["nodes"], self.reservoir
        start, stop = nodes[node + _START], nodes[node + _STOP]
        total = totals(self.cells, reservoir.entries, start, stop, self.totals_at, self.job.classes)
        return total + reservoir.unit

    def is_mixed(self, node: int) -> bool:
        total = self.merits(node) - self.reservoir.unit
        return total > self.cells[_heaviest(self.cells, self.totals_at, self.job.classes)]

    @micropython.viper
    def _search_some(self, number: int, first: int, stop: int, wanted: int) -> int:
        """Each feature has the same chance of a try. Return how many tries are still wanted."""
        nodes, features = self.memory["nodes"], int(self.job.features)
        for feature in range(first, stop):
            left = features - feature
            if wanted >= left or int(draw(self.key, number * 1024 + feature)) % left < wanted:
                wanted -= 1
                self.search(nodes, number * _NODE_FIELDS, feature)
        return wanted

    @micropython.viper
    def search(self, nodes: object, node: int, feature: int):
        cells, entries, sample, bins, classes, leaf_rows = self.hot
        fields = ptr16(nodes)
        start, stop = fields[node + _START], fields[node + _STOP]
        histogram(cells, entries, start, stop, sample, self.column(feature), bins, classes)
        least = int(leaf_rows) * int(self.reservoir.unit)
        sums = ptr32(cells)
        if int(classes) > 2 or sums[0] | sums[1] | ptr8(self.kinds)[feature]:
            self.scan(nodes, node, feature, classes, least)
        elif _scan_two(cells, 2, 2 * int(bins), least, nodes, node):
            fields[node + _FEATURE] = feature

    @micropython.viper
    def scan(self, nodes: ptr16, node: int, feature: int, classes: int, least: int):
        """Give a node the histogram's best cut, if that gains more than the one it has.

        Purity, by Gini, is each side's sum of squared class weights over its weight, which stays
        below 2**15. After the histogram come the class totals, then room for the left side's.
        With no `least` weight for a side, a subclass's `gain` judges each cut from those.
        """
        cells = ptr32(self.cells)
        bins = int(self.job.bins)
        is_category = ptr8(self.kinds)[feature] & _CATEGORY
        running = is_category - 1  # a mask, since a category stands alone on the left
        all_at = bins * classes
        left_at = all_at + classes
        total = 0
        squares = 0
        missing = 0
        for label in range(classes):
            total += cells[all_at + label]
            squares += cells[all_at + label] * cells[all_at + label]
            missing += cells[label]
        if total == 0:
            return
        unsplit = squares // total if least else 0
        to_beat = unsplit + nodes[node + _GAIN]
        best = -1
        side = 0
        # Missing values go left in the first scan and, if there are any, right in a second.
        for skipped in range(2 if missing and is_category == 0 else 1):
            for label in range(classes):
                cells[left_at + label] = 0
            gap_open = False
            cell = skipped * classes
            end = all_at - is_category * classes
            while True:
                while cells[cell] == 0:  # the totals stop this at the latest
                    cell += 1
                if cell >= end:
                    break
                last = cell // classes
                cell = last * classes
                if gap_open:
                    best += last - best - 1 >> 1  # cut in the middle of the empty bins
                    gap_open = False
                weight = 0
                left_squares = 0
                right_squares = 0
                at = left_at
                while at < left_at + classes:
                    left = cells[cell] + (cells[at] & running)
                    cells[at] = left
                    weight += left
                    left_squares += left * left
                    left = cells[at - classes] - left
                    right_squares += left * left
                    cell += 1
                    at += 1
                if weight >= least and total - weight >= least:
                    if least:
                        purity = left_squares // weight + right_squares // (total - weight)
                    else:
                        purity = int(self.gain())
                    if purity > to_beat:
                        to_beat = purity
                        best = last
                        side = skipped
                        if is_category == 0:
                            gap_open = last > 0
                            if missing == 0:
                                side = int(total - weight > weight)
        if best >= 0:
            nodes[node + _GAIN] = to_beat - unsplit
            nodes[node + _CUT] = best + side * _MISSING_RIGHT
            nodes[node + _FEATURE] = feature

    def _split(self, nodes: "array[int]", node: int) -> None:
        start, stop = nodes[node + _START], nodes[node + _STOP]
        feature, cut = nodes[node + _FEATURE], nodes[node + _CUT]
        last = cut & _CUT_BIN
        first = last if self.kinds[feature] & _CATEGORY else int(cut >= _MISSING_RIGHT)
        entries, column = self.reservoir.entries, self.column(feature)
        middle = _partition(entries, start, stop, self.sample, column, self.job.bins, first, last)
        nodes[node + _GAIN], nodes[node + _CHILD] = 0, self.count * _NODE_FIELDS
        self._add_node(start, middle, nodes[node + _DEPTH] + 1)
        self._add_node(middle, stop, nodes[node + _DEPTH] + 1)

    @micropython.viper
    def emit(self, code, at: int):
        """Write the finished tree at `code[at]`. Children always come after their parents."""
        job = self.job
        words = ptr32(code)
        nodes = ptr16(self.memory["nodes"])
        edges = ptr32(self.memory["EDGE"])
        kinds = ptr8(self.kinds)
        votes = int(job.leaf_votes())
        node = stop = int(self.count) * _NODE_FIELDS
        while node:
            node -= _NODE_FIELDS
            left = nodes[node + _CHILD]
            size = 2 + nodes[left + _SIZE] + nodes[left + _NODE_FIELDS + _SIZE] if left else votes
            nodes[node + _SIZE] = size
        nodes[_PLACE] = _TREE_HEAD
        words[at] = _TREE_HEAD + nodes[_SIZE]
        reach = 0
        while node < stop:
            place = nodes[node + _PLACE]
            left = nodes[node + _CHILD]
            if left:
                jump = 2 + nodes[left + _SIZE]
                nodes[left + _PLACE] = place + 2
                nodes[left + _NODE_FIELDS + _PLACE] = place + jump
                feature = nodes[node + _FEATURE]
                cut = nodes[node + _CUT]
                slot = feature + int(job.features) * int(cut >= _MISSING_RIGHT)
                kind = _SPLIT | _EQUALS * (kinds[feature] & _CATEGORY)
                words[at + place] = kind | jump << _HIGH_SHIFT | slot
                words[at + place + 1] = edges[feature * int(job.bins) + (cut & _CUT_BIN)]
            else:
                most = int(self.emit_leaf(node, code, at + place))
                if most > reach:
                    reach = most
            node += _NODE_FIELDS
        words[at + 1] = reach

    @micropython.viper
    def emit_leaf(self, node: int, code: ptr32, at: int) -> int:
        """Vote for the leading classes, by their share above the next one's. Return the most."""
        job = self.job
        cells = ptr32(self.cells)
        first = int(self.totals_at)
        total = int(self.merits(node))
        votes = int(job.leaf_votes())
        for label in range(int(job.classes)):
            cells[first + label] += 1  # so that 0 can mark a class as ranked
        for rank in range(votes + 1):
            cell = int(_heaviest(self.cells, first, job.classes))
            cells[2 * rank] = cell - first
            cells[2 * rank + 1] = cells[cell]
            cells[cell] = 0
        for rank in range(votes):
            lead = cells[2 * rank + 1] - cells[2 * votes + 1]
            weight = lead * _FULL_VOTE // total
            if lead and job.vote == "sign":
                weight = _FULL_VOTE
            more = _MORE * int(rank < votes - 1)
            code[at + rank] = weight << _HIGH_SHIFT | cells[2 * rank] | more
        return code[at] >> _HIGH_SHIFT


@micropython.viper
def _scan_two(cells: ptr32, cell: int, all_at: int, least: int, nodes: ptr16, node: int) -> bool:
    """`Tree.scan` for the usual case: two classes, and a number that is never missing."""
    all_0 = cells[all_at]
    all_1 = cells[all_at + 1]
    total = all_0 + all_1
    unsplit = (all_0 * all_0 + all_1 * all_1) // total
    to_beat = unsplit + nodes[node + _GAIN]
    left_0 = left_1 = weight = best = side = 0
    while total - weight >= least:
        left_0 += cells[cell]
        left_1 += cells[cell + 1]
        cell += 2
        if left_0 + left_1 == weight:
            continue
        weight = left_0 + left_1
        if weight >= least and total - weight >= least:
            right_0 = all_0 - left_0
            right_1 = all_1 - left_1
            purity = (left_0 * left_0 + left_1 * left_1) // weight
            purity += (right_0 * right_0 + right_1 * right_1) // (total - weight)
            if purity > to_beat:
                to_beat = purity
                best = cell
                side = int(total - weight > weight)
    if best == 0:
        return False
    cell = best
    while cells[cell] | cells[cell + 1] == 0:
        cell += 2
    nodes[node + _GAIN] = to_beat - unsplit
    # Cut in the middle of the empty bins.
    nodes[node + _CUT] = (best >> 1) - 1 + (cell - best >> 2) + side * _MISSING_RIGHT
    return True


@micropython.viper
def _heaviest(cells: ptr32, first: int, classes: int) -> int:
    best = first
    for cell in range(first, first + classes):
        if cells[cell] > cells[best]:
            best = cell
    return best


@micropython.viper
def _best_leaf(nodes: ptr16, count: int) -> int:
    """The first node with the most to gain from a split, or -1."""
    best = -1
    most = 0
    for number in range(count):
        gain = nodes[number * _NODE_FIELDS + _GAIN]
        if gain > most:
            most = gain
            best = number * _NODE_FIELDS
    return best


@micropython.viper
def _partition(
    entries: ptr32,
    start: int,
    stop: int,
    sample: ptr8,
    column: int,
    bins: int,
    first: int,
    last: int,
) -> int:
    """Move the rows whose bin is from `first` to `last` to the front. Return where they end."""
    for at in range(start, stop):
        entry = entries[at]
        found = sample[(column >> 3) + (entry & _ENTRY_SLOT)] >> (column & 7) & bins - 1
        entries[at] = entries[start]
        entries[start] = entry
        start += int(found >= first) & int(found <= last)
    return start
