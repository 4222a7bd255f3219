"""The code form: a forest as one viper function of comparisons, which stops early."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from smidgen_host.export.frame import indented, predict_module
from smidgen_host.export.raw_trees import INFINITY, SIGN, TOP_RANK, RawTree, Split, Votes
from smidgen_shared.job import Job

_LITERALS = 1 << 30  # viper takes none this large on a 32-bit board
_STOPS = 10  # a forest of many classes looks for a winner at most about this often
# Older Xtensa firmware miscompiles a conditional jump of over 2 KB, which holds this many
# comparisons or sums with room to spare.
_JUMP_STEPS = 48


@dataclass(frozen=True)
class _Block:
    lines: list[str]
    steps: int
    is_one_if: bool = False


def source(job: Job, trees: list[RawTree]) -> str:
    body = _two_classes(job, trees) if job.classes == 2 else _many_classes(job, trees)
    return predict_module(job, body)


def _two_classes(job: Job, trees: list[RawTree]) -> Iterator[str]:
    """One sum, class 1's lead. A tie goes to class 0."""
    leads = [np.diff(tree.leaves) for tree in trees]
    lowest, highest = (np.cumsum([pick(lead) for lead in leads]) for pick in (np.min, np.max))
    yield "lead = 0"
    for at, tree in enumerate(trees[:-1]):
        yield from _tree(job, tree)
        safe, hopeless = lowest[at] - lowest[-1], highest[at] - highest[-1]
        if highest[at] > safe:
            yield f"if lead > {safe}: return 1"
        if lowest[at] <= hopeless:
            yield f"if lead <= {hopeless}: return 0"
    yield from _tree(job, trees[-1])
    yield "return int(lead > 0)"


def _many_classes(job: Job, trees: list[RawTree]) -> Iterator[str]:
    """A class has won once it has over half of the most that it and any rival can end with."""
    labels = range(job.classes)
    cast = np.cumsum([tree.leaves.sum(axis=1).max() for tree in trees])
    reach = np.cumsum([tree.leaves.max() for tree in trees])
    stride = max(2, len(trees) // _STOPS)
    yield from (f"v{label} = 0" for label in labels)
    for at, tree in enumerate(trees):
        yield from _tree(job, tree)
        left = len(trees) - 1 - at
        enough = (cast[at] + reach[-1] - reach[at]) // 2
        if left and left % stride == 0 and reach[at] > enough:
            yield from (f"if v{label} > {enough}: return {label}" for label in labels)
    yield "best = 0"
    yield from (f"if v{label} > v0: v0 = v{label}; best = {label}" for label in labels[1:])
    yield "return best"


def _tree(job: Job, tree: RawTree) -> list[str]:
    blocks: dict[int, _Block] = {}
    for number, node in enumerate(tree.nodes):
        if isinstance(node, Split):
            test = _int16_test(node) if job.input == "h" else _float_test(node)
            inside, outside = blocks.pop(node.inside), blocks.pop(node.outside)
            blocks[number] = _choice(test, inside, outside) if test else outside
        else:
            blocks[number] = _leaf(node)
    return blocks.popitem()[1].lines


def _int16_test(split: Split) -> str:
    """Loads are unsigned, and flipping the sign bit gives the rank. Empty means never."""
    if split.low > split.high:
        return ""
    if split.high == TOP_RANK:
        return f"x[{split.feature}] ^ 0x8000 >= {split.low}"
    return f"x[{split.feature}] == {split.low ^ 0x8000}"


def _float_test(split: Split) -> str:
    bits, negative = f"x[{split.feature}]", split.high >= SIGN
    terms = []
    if split.low == split.high == 0:
        terms.append(f"magnitude & {bits} == uint(0)")
    elif split.low == split.high:
        terms.append(f"{'sign ^ ' * negative}uint({bits}) == {_uint(split.low % SIGN)}")
    elif split.low < split.high:
        count = INFINITY - split.low % SIGN + 1
        terms.append(f"{'minus_' * negative}inf - {bits} < {_uint(count)}")
    if split.missing == split.inside:
        terms.append(f"magnitude & {bits} > inf")
    return " or ".join(terms)


def _uint(number: int) -> str:
    return f"uint({number})" if number < _LITERALS else f"quarter + {number - _LITERALS}"


def _leaf(votes: Votes) -> _Block:
    if len(votes) == 2:
        sums = [f"lead += {votes[1] - votes[0]}"] * any(votes)
    else:
        sums = [f"v{label} += {vote}" for label, vote in enumerate(votes) if vote]
    return _Block(["; ".join(sums) or "pass"], len(sums))


def _choice(test: str, then: _Block, otherwise: _Block) -> _Block:
    """The shorter side is first and the longer is chained on, so jumps and nesting stay small."""
    if then.lines == otherwise.lines:
        return then
    opposite = f"not ({test})"
    if then.steps > otherwise.steps:
        test, opposite, then, otherwise = opposite, test, otherwise, then
    steps = 2 + test.count(" or ") + then.steps + otherwise.steps
    if then.steps > _JUMP_STEPS:  # an `else` is skipped by a plain jump, which reaches further
        lines = [f"if {opposite}: pass", *_suite("else:", then), f"if {test}: pass"]
        return _Block([*lines, *_suite("else:", otherwise)], steps)
    if otherwise.is_one_if:
        rest = ["el" + otherwise.lines[0], *otherwise.lines[1:]]
    else:
        rest = _suite("else:", otherwise)
    return _Block([*_suite(f"if {test}:", then), *rest], steps, is_one_if=True)


def _suite(head: str, block: _Block) -> list[str]:
    lines = block.lines
    return [f"{head} {lines[0]}"] if len(lines) == 1 else [head, *indented(lines)]
