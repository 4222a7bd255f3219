"""Joining the device's many small modules into a few, which takes a third less heap.

On MicroPython every module, imported name and named constant stays on the heap. So before the
library is compiled, modules that load together are merged, integer constants are written in
place and annotations are dropped. Each original module remains as a stub that imports its names.
"""

import ast
from dataclasses import dataclass, field

# Members come in the order in which they import each other. A module that is not listed stays
# alone. `smidgen.staged` names the bundles that are unloaded once a model is set up.
BUNDLES = {
    "smidgen._core": """smidgen_shared.job smidgen_shared.buffers smidgen.rows smidgen.words
        smidgen.bins smidgen.ensembles.forest smidgen.model""",
    "smidgen._train": """smidgen_shared.lookup smidgen.fixed smidgen.edges smidgen.reservoir
        smidgen.sample smidgen.learners.learner smidgen.training""",
    "smidgen._alarm": "smidgen_shared.rates smidgen.alarm",
    "smidgen._anomaly": "smidgen.learners.nearest smidgen.methods.anomaly",
    "smidgen._margin": "smidgen_shared.gauss smidgen.margin",
    "smidgen._regress": "smidgen.regrets smidgen.learners.regression smidgen.methods.query",
    "smidgen._window": "smidgen.sensors.window smidgen.sensors.windowed",
    "smidgen._log": "smidgen_shared.log_format smidgen.log",
    "smidgen._sealed": """smidgen_shared.channel smidgen.sealed.party smidgen.sealed.pool
        smidgen.sealed.mining""",
    "smidgen._spec": "smidgen_shared.spec smidgen_shared.layout",
    "smidgen._limits": "smidgen_shared.limits",
    "smidgen._sizes": "smidgen_shared.plan",
    "smidgen._scratch": "smidgen_shared.scratch",
    "smidgen._read": "smidgen_shared.trees smidgen_shared.sections",
    "smidgen._write": "smidgen_shared.container smidgen.writing",
    "smidgen._files": "smidgen.spare smidgen.storage",
    "smidgen._requests": "smidgen.agent.requests",
    "smidgen.agent": """smidgen_shared.frames smidgen_shared.commands smidgen.agent.link
        smidgen.agent.source smidgen.agent""",
}

_PUBLIC_METHODS = {
    "fit",
    "predict",
    "score",
    "explain",
    "save",
    "set_false_alarms",
    "learn_action",
    "update",
}

Symbol = tuple[str, str]  # a module, and a name that it defines


@dataclass
class Module:
    name: str
    path: str
    home: str  # the module that will hold its code
    body: list[ast.stmt]
    constants: dict[str, int] = field(default_factory=dict)
    defined: list[str] = field(default_factory=list)


def link(sources: dict[str, str]) -> dict[str, str]:
    """Source text by path, such as "smidgen/rows.py", before and after."""
    modules = {module.name: module for module in map(parse_module, sources.items())}
    members = {home: names.split() for home, names in BUNDLES.items()}
    members |= {m.home: [m.name] for m in modules.values() if m.home not in BUNDLES}
    linked_names: dict[Symbol, str] = {}
    for names in members.values():
        taken: set[str] = set()
        for symbol in ((name, own) for name in names for own in modules[name].defined):
            linked_names[symbol] = unique_name(symbol[1], taken)
    linked = {m.path: _stub(m, linked_names) for m in modules.values()}
    for home, names in members.items():
        bundle = Bundle(home, modules, linked_names)
        path = modules[home].path if home in modules else home.replace(".", "/") + ".py"
        linked[path] = "\n".join(bundle.add(modules[name]) for name in names) + "\n"
    return linked


def unique_name(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    taken.add(name)
    return name


def parse_module(item: tuple[str, str]) -> Module:
    path, source = item
    name = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    homes = [home for home, names in BUNDLES.items() if name in names.split()]
    stays = path.endswith("__init__.py") or (name.startswith("smidgen.") and name.count(".") == 1)
    flat = "smidgen._" + name.removeprefix("smidgen").strip("._").replace(".", "_")
    module = Module(name, path, homes[0] if homes else name if stays else flat, [])
    for statement in _Untype().visit(ast.parse(source, path)).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=own)], value=value):
                if own.isupper() and (number := _integer(value, module.constants)) is not None:
                    module.constants[own] = number
                    continue
                module.defined.append(own)
            case ast.FunctionDef(name=own) | ast.ClassDef(name=own):
                module.defined.append(own)
            case ast.ImportFrom(module="micropython", names=[ast.alias(name="const")]) | ast.Pass():
                continue
        module.body.append(statement)
    return module


def _integer(value: ast.expr, known: dict[str, int]) -> int | None:
    """The value of an expression made of integers and earlier constants alone."""
    scope = {"__builtins__": {}, "const": int, **known}
    try:
        number = eval(compile(ast.Expression(value), "<constant>", "eval"), scope)
    except NameError:
        return None
    return int(number) if isinstance(number, int) else None


def _stub(module: Module, linked_names: dict[Symbol, str]) -> str:
    lines = [f"{name} = {value}" for name, value in module.constants.items()]
    for name in module.defined:
        lines.append(f"from {module.home} import {linked_names[module.name, name]} as {name}")
    return "\n".join(lines) + "\n"


class _Untype(ast.NodeTransformer):
    """Drops docstrings and whatever is there for the type checker alone."""

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        return ast.Pass() if isinstance(node.value, ast.Constant) else node

    def visit_If(self, node: ast.If) -> ast.AST:
        return ast.Pass() if ast.unparse(node.test) == "TYPE_CHECKING" else self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        return ast.Assign([node.target], node.value, lineno=0) if node.value else ast.Pass()


class Unbracket(ast.NodeTransformer):
    """`a, b = b, a` makes no tuple on MicroPython, but would with the brackets of `unparse`."""

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=left)], value=ast.Tuple(elts=right)):
                sides = (", ".join(map(ast.unparse, side)) for side in (left, right))
                return ast.Expr(ast.Name(" = ".join(sides), ast.Load()))
        return node


class Bundle(ast.NodeTransformer):
    """Rewrites each member so that it can share one namespace with the others."""

    def __init__(
        self, home: str, modules: dict[str, Module], linked_names: dict[Symbol, str]
    ) -> None:
        self.home, self.modules, self.linked_names = home, modules, linked_names
        self.visible = {s: name for s, name in linked_names.items() if modules[s[0]].home == home}
        self.taken = set(self.visible.values())
        self.lines: list[str] = []
        self.meanings: dict[str, Symbol] = {}  # of the member's global names
        self.locals: set[str] = set()

    def add(self, module: Module) -> str:
        self.lines = []
        self.meanings = {own: (module.name, own) for own in [*module.defined, *module.constants]}
        for statement in module.body:
            if isinstance(statement, ast.ImportFrom) and statement.module in self.modules:
                for alias in statement.names:
                    self.meanings[alias.asname or alias.name] = (statement.module, alias.name)
                continue
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                statement.name = self.visible[module.name, statement.name]
            text = ast.unparse(Unbracket().visit(self.visit(statement)))
            self.lines.append(text)
        return "\n".join(self.lines)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer = self.locals
        self.locals = outer | {
            child.arg if isinstance(child, ast.arg) else child.id
            for child in ast.walk(node)
            if isinstance(child, ast.arg)
            or (isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store))
        }
        self.generic_visit(node)
        self.locals = outer
        if not outer:  # an inner function's short names would hide those that it closes over
            _shorten_arguments(node)
        return node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return node  # its annotation may name what is no longer imported, but is never evaluated

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self.locals or node.id not in self.meanings:
            return node
        return self._reference(self.meanings[node.id], node.ctx)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id not in self.locals:
            owner = ".".join(self.meanings.get(node.value.id, ()))
            if owner in self.modules:  # such as `frames.encode`
                return self._reference((owner, node.attr), node.ctx)
        return self.generic_visit(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | list[ast.stmt]:
        """An import inside a function, there to put off loading."""
        symbols = [((node.module or "", a.name), a.asname or a.name) for a in node.names]
        if not all(symbol in self.linked_names for symbol, _ in symbols):
            return node
        return ast.parse("\n".join(self._import(symbol, name) for symbol, name in symbols)).body

    def _reference(self, symbol: Symbol, context: ast.expr_context) -> ast.expr:
        module, name = symbol
        if name in self.modules[module].constants:
            return ast.Constant(self.modules[module].constants[name])
        if symbol not in self.visible:
            self.visible[symbol] = unique_name(name, self.taken)
            self.lines.append(self._import(symbol, self.visible[symbol]))
        if self.visible[symbol] in self.locals:
            raise NameError(f"a local variable hides {module}.{name}: rename one of them")
        return ast.Name(self.visible[symbol], context)

    def _import(self, symbol: Symbol, name: str) -> str:
        if symbol not in self.linked_names:  # a whole module, or a name that it imported itself
            return f"from {symbol[0]} import {symbol[1]} as {name}"
        return f"from {self.modules[symbol[0]].home} import {self.linked_names[symbol]} as {name}"


def _shorten_arguments(function: ast.FunctionDef) -> None:
    """Names of arguments stay on the heap, so let functions share a few, unless users see them."""
    given = function.args
    if given.defaults or given.kwarg or function.name in _PUBLIC_METHODS:
        return
    short = {a.arg: f"_{at}" for at, a in enumerate(given.args) if a.arg != "self"}
    for node in ast.walk(function):
        if isinstance(node, ast.Name):
            node.id = short.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = short.get(node.arg, node.arg)
