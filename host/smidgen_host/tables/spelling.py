"""What a cell looks like, and when two spellings mean the same thing.

The patterns are matched against whole cells, by Python and by Arrow (RE2) alike.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal

MISSING = ("", "?", ".")
# Only among numbers: as a category, "NA" may be North America and "none" a real answer.
MISSING_NUMBER = (*MISSING, "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", "-", "--")

MINUS = "\N{MINUS SIGN}"
GROUP_SPACE = "[ '\u2019\u00a0\u2009\u202f]"
_EXPONENT = r"(?:e[-+]?[0-9]+)?"


def _number(mark: str, group: str) -> str:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:(?:{group})[0-9]{{3}})+)"
    return rf"[-+{MINUS}]?(?:{whole}(?:{mark}[0-9]*)?|{mark}[0-9]+){_EXPONENT}"


_INFINITY = f"[-+{MINUS}]?inf(?:inity)?"
_FINITE_POINT = _number(r"\.", f",|{GROUP_SPACE}")
_FINITE_COMMA = _number(",", rf"\.|{GROUP_SPACE}")
PLAIN_NUMBER = _number(r"\.", GROUP_SPACE) + f"|{_INFINITY}"
POINT_NUMBER = f"{_FINITE_POINT}|{_INFINITY}"
COMMA_NUMBER = f"{_FINITE_COMMA}|{_INFINITY}"
WHOLE_NUMBER = f"[-+{MINUS}]?[0-9]+(?:{GROUP_SPACE}[0-9]{{3}})*"
NUMBER = f"{POINT_NUMBER}|{COMMA_NUMBER}"

# A reading that something was added to: "25.6 °C", "$12", "<0.5", "(3.5)", "3.5-", "0x1F".
_UNIT = r"[^-0-9_+ .,][^0-9_]{0,15}[23]?"
QUANTITY = rf"[-+(]?[$€£¥<>~≤≥]? ?(?:{_FINITE_POINT}|{_FINITE_COMMA})(?:-| ?{_UNIT})?|0x[0-9a-f]+"
ORDINAL = "[0-9]+(?:st|nd|rd|th)"

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
DAY = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:"
    r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}"
    rf"|[0-9]{{1,2}}[-/][0-9]{{1,2}}[-/]{_YEAR}"
    r"|[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{4}|[0-9]{2}\.[0-9]{2}\.[0-9]{2}"
    rf"|[0-9]{{1,2}}(?:st|nd|rd|th|\.)?[- /]?{_MONTH}[-, /]*{_YEAR}"
    rf"|{_MONTH}[- ]+[0-9]{{1,2}}(?:st|nd|rd|th)?[-, ]+{_YEAR}"
    r"|(?:19|20)[0-9]{2}-[01][0-9])"
)
_ZONE = r"(?: ?(?:z|utc|gmt))?(?: ?[-+][0-9]{2}(?::?[0-9]{2})?)?"
CLOCK = (
    r"(?:[0-9]{1,2}:[0-9]{1,2}(?::[0-9]{1,2}(?:[.,][0-9]+)?)?|[0-9]{1,2}\.[0-9]{2}\.[0-9]{2})"
    rf"(?: ?[ap]m)?{_ZONE}"
)
_OTHER_MOMENTS = rf"[0-9]{{8}}[t_][0-9]{{6}}z?|(?:[a-z]{{3}} )?{_MONTH} +[0-9]+ {CLOCK}.*"
MOMENT = rf"{DAY}(?:[t_, ]+{CLOCK}(?: [a-z]{{3,4}})?)?|{CLOCK}(?:[, ]+{DAY})?|{_OTHER_MOMENTS}"

# "1,000" is left alone: it may be one or a thousand.
_SIMPLE_NUMBER = re.compile(
    r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+|[0-9]+,(?![0-9]{3}$)[0-9]+)(?:e[-+]?[0-9]{1,3})?"
)

Key = str | Decimal
TRUTHS: dict[Key, bool] = {
    **dict.fromkeys(("yes", "y", "true", Decimal(1)), True),
    **dict.fromkeys(("no", "n", "false", Decimal(0)), False),
}


def fits(pattern: str, text: str) -> bool:
    return re.fullmatch(pattern, text, re.IGNORECASE) is not None


def key_of(text: str) -> Key:
    """Equal for spellings that differ in case or spacing, or as 1 does from 1.0."""
    folded = " ".join(unicodedata.normalize("NFC", text).casefold().split())
    return Decimal(folded.replace(",", ".")) if _SIMPLE_NUMBER.fullmatch(folded) else folded


def truth_of(text: str) -> bool | None:
    """What a cell says, if it is one of the ways to write yes or no."""
    return TRUTHS.get(key_of(text))


def match_label(text: str, names: Sequence[str]) -> int | None:
    """The position of `text` among `names`, despite case, spaces and number spelling."""
    if text in names:
        return names.index(text)
    wanted = key_of(text)
    return next((code for code, name in enumerate(names) if key_of(name) == wanted), None)


def sorted_names(names: Iterable[str]) -> list[str]:
    """Numerically if all are numbers, else alphabetically, ignoring case."""
    keys = {name: key_of(name) for name in names}
    if all(isinstance(key, Decimal) for key in keys.values()):
        return sorted(keys, key=keys.__getitem__)
    return sorted(keys, key=str.casefold)
