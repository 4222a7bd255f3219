"""Giving the linked library's hidden names ones that the firmware already holds.

Each new name costs heap for good, and the table of names doubles at about 300. The names of
kernels and of private attributes show in no traceback, so they can be any that cost nothing.
Private functions and methods are numbered.
"""

import ast
import re
from collections.abc import Iterable

_FREE_NAMES = """isdigit isspace isupper rfind rindex rsplit rstrip lstrip fromkeys popitem
    setdefault startswith to_bytes from_bytes readline reverse upper lower strip throw little main
    sep insert remove update close copy count endswith extend find format get index isalpha
    islower items join keys pop replace send sort split values""".split()  # noqa: SIM905
_FREE_ATTRIBUTES = """abs all any bool callable chr dict dir divmod eval exec getattr globals
    hasattr hash int isinstance iter len list locals map next object ord pow print range repr
    round set setattr sorted str sum super tuple type zip""".split()  # noqa: SIM905
# Data that objects of the library share with each other, and with nobody else.
_INTERNAL = """cells totals_at scan_work hot unit capacity kinds heard row_bytes item_bytes
    walker reach votes number offered link label reservoir""".split()  # noqa: SIM905
# There are too few for all, so the code that the main job loads gets them.
_SERVED_FIRST = (
    "/_core.",
    "/_train.",
    "/_learners_tree.",
    "/_methods_costing.",
    "agent/__init__",
    "smidgen/__init__",
    "/_sizes.",
    "/_requests.",
    "/_limits.",
)
# A string, a bundle, or a name with the dot that makes it an attribute.
_WORD = re.compile(r"""[bf]?'(?:[^'\\]|\\.)*'|[bf]?"(?:[^"\\]|\\.)*"|smidgen\._\w+|\.?\w+""")


def rename_hidden(linked: dict[str, str]) -> dict[str, str]:
    """Source text by path, before and after."""
    paths = sorted(linked, key=lambda path: not any(part in path for part in _SERVED_FIRST))
    code = {path: ast.parse(linked[path]) for path in paths if not _is_stub(linked[path])}
    nodes = [node for tree in code.values() for node in ast.walk(tree)]
    top_level = {id(node) for tree in code.values() for node in tree.body}
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    methods = {node.name for node in functions if id(node) not in top_level}
    variables = {node.id for node in nodes if isinstance(node, ast.Name)}
    variables |= {
        node.arg for node in nodes if isinstance(node, ast.arg | ast.keyword) and node.arg
    }
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    kernels = [f.name for f in functions if f.decorator_list and f.name not in methods]
    private = [
        node.attr
        for node in nodes
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if re.fullmatch(r"_[a-z]\w*", node.attr) and node.attr not in methods | variables
    ]
    new = _assign(kernels, _FREE_NAMES, variables | {f.name for f in functions})
    data = _assign(_INTERNAL + private, _FREE_ATTRIBUTES + _FREE_NAMES, attributes | methods)
    new |= {f".{old}": f".{name}" for old, name in data.items()}
    hidden = [f.name for f in functions if re.fullmatch(r"_[a-z]\w*", f.name) and f.name not in new]
    shared = methods & {f.name for f in functions if id(f) in top_level}
    hidden = [name for name in hidden if name not in shared]
    new |= _numbered(name for name in hidden if name in methods)
    new |= {f".{name}": f".{new[name]}" for name in hidden if name in methods}
    new |= _numbered(name for name in hidden if name not in methods)

    def renamed(text: str) -> str:
        if _is_stub(text):  # whose own names must stay
            return re.sub(r"(?<=import )\w+", lambda word: new.get(word[0], word[0]), text)
        return _WORD.sub(renamed_word, text)

    def renamed_word(word: re.Match[str]) -> str:
        if word[0].startswith(("f'", 'f"')):
            return re.sub(r"\{.*?\}", lambda field: _WORD.sub(renamed_word, field[0]), word[0])
        return new.get(word[0], word[0])

    return {path: renamed(text) for path, text in linked.items()}


def _numbered(names: Iterable[str]) -> dict[str, str]:
    """Methods and functions cannot be confused, so they share one series of names."""
    return {name: f"_f{number}" for number, name in enumerate(dict.fromkeys(names))}


def _assign(names: Iterable[str], offered: Iterable[str], in_use: set[str]) -> dict[str, str]:
    free = [name for name in offered if name not in in_use]
    return dict(zip(dict.fromkeys(names), free, strict=False))


def _is_stub(text: str) -> bool:
    return not re.search(r"^(def|class) ", text, re.MULTILINE)
