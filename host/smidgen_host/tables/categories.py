"""Cells as names: labels, groups and categories."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import pyarrow as pa

from . import arrow
from .cells import Cells
from .spelling import MISSING, MISSING_NUMBER, TRUTHS, Key, key_of, sorted_names, truth_of

NO_CODE = -1


def count_names(column: Cells, limit: int | None = None) -> Counter[str] | None:
    """Rows per name, each under its commonest spelling. None past `limit` spellings."""
    spellings: Counter[str] = Counter()
    for cells in column:
        texts, positions = arrow.distinct(cells)
        spellings.update(dict(zip(texts.to_pylist(), np.bincount(positions).tolist(), strict=True)))
        if limit is not None and len(spellings) > limit:
            return None
    return merge_spellings(spellings)


def merge_spellings(spellings: Counter[str]) -> Counter[str]:
    """Rows per name, from rows per spelling. Those that mean missing are left out."""
    names: dict[Key, str] = {}
    counts: Counter[str] = Counter()
    for text in sorted(spellings, key=lambda text: (-spellings[text], text)):
        counts[names.setdefault(key_of(text), text)] += spellings[text]
    missing = _missing_spellings(list(counts))
    return Counter({name: rows for name, rows in counts.items() if key_of(name) not in missing})


def _missing_spellings(names: Sequence[str]) -> tuple[str, ...]:
    keys = [key for key in map(key_of, names) if key not in MISSING_NUMBER]
    return MISSING_NUMBER if keys and all(isinstance(key, Decimal) for key in keys) else MISSING


def by_frequency(counts: Counter[str]) -> tuple[str, ...]:
    return tuple(sorted(sorted_names(counts), key=lambda name: -counts[name]))


class Coder:
    """Gives a cell its position among `names`, len(names) if unseen, or NO_CODE if missing."""

    def __init__(self, names: Sequence[str]) -> None:
        self._unseen = len(names)
        self._codes: dict[Key, int] = dict.fromkeys(_missing_spellings(names), NO_CODE)
        truths = [truth_of(name) for name in names]
        if truths in ([True, False], [False, True]):  # programs differ in how they save these
            self._codes.update((key, truths.index(truth)) for key, truth in TRUTHS.items())
        self._codes.update((key_of(name), code) for code, name in enumerate(names))

    def __call__(self, cells: pa.Array) -> np.ndarray:
        texts, positions = arrow.distinct(cells)
        return self.codes(texts.to_pylist())[positions]

    def codes(self, texts: Sequence[str]) -> np.ndarray:
        return np.array([self._codes.get(key_of(text), self._unseen) for text in texts], np.int32)


def label_names(column: Cells, known: Sequence[str]) -> list[str]:
    """The known names, then the column's other names in order."""
    found = list(count_names(column) or ())
    taken = {*map(key_of, known), *_missing_spellings([*known, *found])}
    return [*known, *sorted_names(name for name in found if key_of(name) not in taken)]
