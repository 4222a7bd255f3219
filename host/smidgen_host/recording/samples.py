"""Telling a board's samples from whatever else it prints."""

import re
from collections import Counter
from dataclasses import dataclass

_NUMBER = re.compile(r"[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|nan|inf)|none|", re.I)
_NAMED = re.compile(r"([^\W\d][^:=]*)[:=](.*)")
_ARRAY = re.compile(r"^array\('.', ")
_AGREEING_LINES = 3


@dataclass(frozen=True)
class Sample:
    values: tuple[str, ...]
    names: tuple[str, ...]  # "" where the line gives none

    @property
    def shape(self) -> tuple[tuple[str, bool], ...]:
        """Each field's name, and whether it is a number."""
        return tuple(zip(self.names, map(is_number, self.values), strict=True))


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def split_line(line: str) -> tuple[Sample, bool]:
    """Such as `1,2`, `1 2`, `(1, 2)` or `x:1, y:2`. Also says whether only spaces part it."""
    line = re.sub(r"([:=]) +", r"\1", re.sub("['\"]", "", _ARRAY.sub("", line)))
    line = re.sub(r"[][(){}]", "", line).strip(" \r")
    separator = next((mark for mark in ";\t," if mark in line), None)
    fields = [field.strip() for field in line.rstrip(separator).split(separator)]
    matches = [_NAMED.fullmatch(field) for field in fields]
    values = tuple(m[2] if m else field for m, field in zip(matches, fields, strict=True))
    return Sample(values, tuple(m[1].strip() if m else "" for m in matches)), separator is None


class Sorter:
    """Samples are the lines of one shape: the first that several lines of numbers share."""

    def __init__(self, width: int | None = None) -> None:
        self.width = width
        self.skipped = 0
        self.last_skipped = ""
        self._shape: tuple[tuple[str, bool], ...] = ()
        self._waiting: list[Sample] = []
        self._shapes: Counter[tuple[tuple[str, bool], ...]] = Counter()
        self._headers: dict[int, tuple[str, ...]] = {}

    def offer(self, line: str, whole: bool = True) -> list[Sample]:
        """The samples that this line completes. One that may not be `whole` is never a sample."""
        sample, spaced = split_line(line)
        if not any(sample.values):
            return []
        if self._shape and sample.shape == self._shape:
            return [sample]
        is_header = not (spaced or any(sample.names) or any(map(is_number, sample.values)))
        if not self._shape and is_header:
            self._headers[len(sample.values)] = sample.values
        elif not self._shape and whole and self._could_be_sample(sample, spaced):
            self._waiting.append(sample)
            self._shapes[sample.shape] += 1
            return self.settle() if self._shapes[sample.shape] == _AGREEING_LINES else []
        self.skipped, self.last_skipped = self.skipped + 1, line.strip()
        return []

    def settle(self) -> list[Sample]:
        """Decide by the lines so far."""
        if not self._waiting:
            return []
        self._shape = self._shapes.most_common(1)[0][0]
        samples = [sample for sample in self._waiting if sample.shape == self._shape]
        self.skipped += len(self._waiting) - len(samples)
        self._waiting = []
        return samples

    def given_names(self) -> list[str] | None:
        """What the board calls the fields, in its lines or in a header above them."""
        for names in ([name for name, _ in self._shape], self._headers.get(len(self._shape), ())):
            if all(names) and len(set(names)) == len(self._shape):
                return list(names)
        return None

    def _could_be_sample(self, sample: Sample, spaced: bool) -> bool:
        """Mostly numbers, or a number and its label. Not a message such as `retry 2`."""
        if self.width not in (None, len(sample.values)):
            return False
        numbers = [is_number(value) for value in sample.values]
        return 2 * sum(numbers) > len(numbers) or (numbers == [True, False] and not spaced)
