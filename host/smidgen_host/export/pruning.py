"""Cutting the device library down to what one model's `predict` reaches."""

import ast
from collections.abc import Iterator

from smidgen_shared.job import Job


class Specialise(ast.NodeTransformer):
    """Decides each `if` that asks about the job alone, since a frozen model's job is fixed."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        answer = self._answer(node.test)
        if answer is None:
            return node
        return (node.body if answer else node.orelse) or ast.Pass()

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        answer = self._answer(node.test)
        return node if answer is None else node.body if answer else node.orelse

    def _answer(self, test: ast.expr) -> bool | None:
        text = ast.unparse(test).replace("self.job.", "job.")
        if _names(ast.parse(text)) != {"job"}:
            return None
        try:
            return bool(eval(text, {"job": self.job}))
        except AttributeError:  # a setting that exists only while a job is being planned
            return None


def prune(library: list[ast.stmt], program: list[ast.stmt]) -> list[ast.stmt]:
    """The definitions that `program` reaches. A method stays if any reached code names it."""
    for statement in library:
        _drop_overwritten(statement)
    reached = set[ast.stmt]()
    names, attributes = set[str](), set[str]()
    found = program
    while found:
        reached.update(found)
        for node in (node for statement in found for node in _own_nodes(statement)):
            if isinstance(node, ast.Name):
                names.add(node.id)
            elif isinstance(node, ast.Attribute):
                attributes.add(node.attr)
        members = [
            m for s in library if s in reached and isinstance(s, ast.ClassDef) for m in s.body
        ]
        found = [s for s in library if _defines(s) & names]
        found += [m for m in members if any(n in attributes or n[:2] == "__" for n in _defines(m))]
        found = [statement for statement in found if statement not in reached]
    kept = {ast.dump(s): s for s in library if s in reached}  # modules repeat each other's imports
    for statement in kept.values():
        if isinstance(statement, ast.ClassDef):
            statement.body = [m for m in statement.body if m in reached] or [ast.Pass()]
    return list(kept.values())


def _own_nodes(statement: ast.stmt) -> Iterator[ast.AST]:
    """What runs, or must exist, once this statement is kept. A class's members are apart."""
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, ast.ClassDef):
            pending += node.bases
        elif isinstance(node, ast.FunctionDef):  # whose annotations are never evaluated
            pending += [*node.decorator_list, *node.args.defaults, *node.body]
        else:
            pending += ast.iter_child_nodes(node)


def _drop_overwritten(statement: ast.stmt) -> None:
    """`make = Forest` then `make = Table`, as `Specialise` leaves them, needs no forest."""
    for node in ast.walk(statement):
        if isinstance(node, ast.FunctionDef):
            node.body = [
                this
                for this, following in zip(node.body, [*node.body[1:], None], strict=True)
                if not (_alias(this) and _alias(this) == _alias(following))
            ]


def _alias(statement: ast.stmt | None) -> str | None:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Name()):
            return name
    return None


def _defines(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return {alias.asname or alias.name for alias in aliases}
        case ast.Assign(targets=targets):
            return set().union(*map(_names, targets))
    return set()


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
