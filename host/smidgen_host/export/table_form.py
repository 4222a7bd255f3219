"""The table form: a forest as data, and a short viper loop that walks several trees abreast.

The walk has no branch that depends on the row, so a processor overlaps the trees. Records are
16-bit words, and name each other by offset, in bytes or in a large table in fours of them:

    int16 split    next if not above, next if above, feature, rank
    float32 split  next if outside, if inside, if missing, feature, high (32), count (32)
    leaf           a split's offsets, all to itself, feature 0, then each class's vote
    group          its depth, the most that later groups can add to a class (32), its roots
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from smidgen_host.export.frame import aligned_bytes, indented, predict_module
from smidgen_host.export.raw_trees import SIGN, TOP_RANK, RawTree, Split, Votes
from smidgen_shared.job import Job

_WALKERS = "abcdefghij"
_TWO_CLASS_WALKERS = 5  # where the vote is settled sooner
_GROUP_HEAD = 4  # in 16-bit words, the second of them padding
_PADDING = bytes(8)  # a step reads a leaf as if it were a whole split


@dataclass(frozen=True)
class _Place:
    offset: int
    depth: int


def source(job: Job, trees: list[RawTree]) -> str | None:
    """None for a forest whose offsets or votes pass 16 bits."""
    return _source(job, trees, shift=0) or _source(job, trees, shift=2)


def _source(job: Job, trees: list[RawTree], shift: int) -> str | None:
    groups = -(-len(trees) // (_TWO_CLASS_WALKERS if job.classes == 2 else len(_WALKERS)))
    width = -(-len(trees) // groups)
    idle = RawTree([(0,) * job.classes])
    trees = [*trees, *[idle] * (groups * width - len(trees))]
    group_format = struct.Struct(f"<HxxI{width}H{2 * (width % 2)}x")
    records = _Records(job, groups * group_format.size, shift)
    try:
        walks = [(records.add(tree), int(tree.leaves.max())) for tree in trees]
        walks.sort(key=lambda walk: walk[0].depth)  # a group is as slow as its deepest tree
        heads = b""
        for stop in range(width, len(walks) + 1, width):
            roots = [root for root, _ in walks[stop - width : stop]]
            rest = sum(reach for _, reach in walks[stop:])
            heads += group_format.pack(roots[-1].depth, rest, *(root.offset for root in roots))
    except struct.error:
        return None
    body = _walk(job, _WALKERS[:width], group_format.size, sum(r for _, r in walks), shift)
    return predict_module(job, body, aligned_bytes("_TABLE", heads + records.data + _PADDING))


def _walk(job: Job, walkers: str, group_bytes: int, reach: int, shift: int) -> Iterator[str]:
    votes = [f"v{label}" for label in range(job.classes)]
    first_vote = 4 if job.input == "f" else 3
    yield "table = group = int(ptr8(_TABLE))"
    yield from (f"{vote} = 0" for vote in votes)
    yield "while True:"
    loop = [_move(w, f"ptr16(group)[{at}]", shift) for at, w in enumerate(walkers, _GROUP_HEAD)]
    loop += ["depth = ptr16(group)[0]", "while depth:", "    depth -= 1"]
    loop += indented(line for walker in walkers for line in _step(job, walker, shift))
    for at, vote in enumerate(votes, first_vote):
        loop.append(f"{vote} += " + " + ".join(f"{walker}[{at}]" for walker in walkers))
    loop += ["rest = ptr32(group)[1]", f"group += {group_bytes}"]
    loop += [
        f"if rest > {max(0, reach - 1) // 2}: continue",
        "top = v0 << 6 | 63  # a tie goes to the lower class",
    ]
    for label, vote in enumerate(votes[1:], 1):
        loop.append(f"gap = top - ({vote} << 6 | {63 - label}); top -= gap & gap >> 31")
    loop.append("if rest == 0: return 63 - (top & 63)")
    loop.append("gap = (top >> 6) - rest  # a class below this is out of the race")
    racing = " + ".join(f"int({vote} >= gap)" for vote in votes)
    loop.append(f"if {racing} == 1: return 63 - (top & 63)")
    yield from indented(loop)


def _step(job: Job, node: str, shift: int) -> list[str]:
    if job.input == "h":
        return [_move(node, f"{node}[int(x[{node}[2]] ^ 0x8000 > {node}[3])]", shift)]
    inside = f"uint(ptr32({node})[2] - bits) < uint(ptr32({node})[3])"
    return [
        f"bits = x[{node}[3]]",
        f"if magnitude & bits <= inf: {_move(node, f'{node}[int({inside})]', shift)}",
        f"else: {_move(node, f'{node}[2]', shift)}",
    ]


def _move(node: str, offset: str, shift: int) -> str:
    return f"{node} = ptr16(table + {f'({offset} << {shift})' if shift else offset})"


class _Records:
    """Equal leaves and subtrees are stored once."""

    def __init__(self, job: Job, start: int, shift: int) -> None:
        self.floats, self.start, self.shift = job.input == "f", start, shift
        self.data = bytearray()
        self.known: dict[bytes | Votes, int] = {}

    def add(self, tree: RawTree) -> _Place:
        places: list[_Place] = []
        for node in tree.nodes:
            if not isinstance(node, Split):
                places.append(self._leaf(node))
                continue
            split = self._float_split if self.floats else self._int16_split
            places.append(
                split(node, *(places[n] for n in (node.outside, node.inside, node.missing)))
            )
        return places[-1]

    def _leaf(self, votes: Votes) -> _Place:
        words = (*[self._next_offset()] * (2 + self.floats), 0, *votes)
        padding = 2 * (len(words) % 2) * bool(self.floats or self.shift)
        return _Place(self._store(votes, struct.pack(f"<{len(words)}H{padding}x", *words)), 0)

    def _int16_split(self, split: Split, outside: _Place, inside: _Place, _: _Place) -> _Place:
        if split.low > split.high:
            return outside
        if split.high < TOP_RANK:
            inside = self._split("<4H", (inside, outside), split.feature, split.high)
        if not split.low:
            return inside
        return self._split("<4H", (outside, inside), split.feature, split.low - 1)

    def _float_split(
        self, split: Split, outside: _Place, inside: _Place, missing: _Place
    ) -> _Place:
        if split.low == split.high == 0:
            outside = self._split("<4H2I", (outside, inside, missing), split.feature, SIGN, 1)
        count = max(0, split.high - split.low + 1)
        return self._split("<4H2I", (outside, inside, missing), split.feature, split.high, count)

    def _split(self, layout: str, children: tuple[_Place, ...], *fields: int) -> _Place:
        if len(set(children)) == 1:
            return children[0]
        record = struct.pack(layout, *(child.offset for child in children), *fields)
        return _Place(self._store(record, record), 1 + max(child.depth for child in children))

    def _store(self, identity: bytes | Votes, record: bytes) -> int:
        if identity not in self.known:
            self.known[identity] = self._next_offset()
            self.data += record
        return self.known[identity]

    def _next_offset(self) -> int:
        return self.start + len(self.data) >> self.shift
