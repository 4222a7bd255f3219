"""Printing answers as CSV."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Sequence

_NUMBER = re.compile(r"[+-]?[\d.]+(e[+-]?\d+)?|.", re.IGNORECASE)


def cell(text: str) -> str:
    """Text as a CSV cell. An apostrophe stops a spreadsheet from running it as a formula."""
    if text.startswith(("=", "+", "-", "@", "\t", "\r")) and not _NUMBER.fullmatch(text):
        text = "'" + text
    line = io.StringIO()
    csv.writer(line).writerow([text, ""])
    return line.getvalue().removesuffix(",\r\n")


def print_answers(classes: Sequence[str], predictions: Iterable[int], scores: Iterable) -> None:
    cells = [cell(name) for name in classes]
    pairs = zip(predictions, scores, strict=True)
    sys.stdout.write("".join(f"{cells[prediction]},{score}\n" for prediction, score in pairs))
