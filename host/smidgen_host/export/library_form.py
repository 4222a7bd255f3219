"""The library form: the device library's own source, pruned, around one model's sections."""

import ast
from collections.abc import Iterable, Iterator

from smidgen_host.board import linker
from smidgen_host.board.compiler import library_sources
from smidgen_host.export.frame import aligned_bytes
from smidgen_host.export.pruning import Specialise, prune
from smidgen_host.reference.model import Model
from smidgen_shared.job import Job
from smidgen_shared.layout import layout

_HOME = "exported"
_WIDE_POINTERS = ("ptr16", "ptr32")

_PROGRAM = """\
import uctypes

from smidgen.model import Model
from smidgen_shared.job import Job


def _items(data, kind, count):
    return uctypes.struct(uctypes.addressof(data), {{"items": (uctypes.ARRAY, kind | count)}}).items


def _load():
    job = Job()
    _settle(job)
    model = Model(job, {{{memory}}})
    {restore}
    model.ready = True
    if job.window:
        from smidgen.sensors.windowed import Windowed

        model = Windowed(model)
    return model
"""


def source(model: Model) -> str:
    job = model.job
    data, memory = "", []
    for tag, item_bytes, _ in layout(job, False):
        section = model.sections[tag]
        data += aligned_bytes(f"_{tag}", section.tobytes())
        # Viewed in place, since an array would be a second copy.
        view = f"_items(_{tag}, uctypes.UINT{8 * item_bytes}, {section.size})"
        memory.append(f"{tag!r}: {view if item_bytes > 1 else '_' + tag}")
    trees = model.sections.get("TREE")
    restore = "pass" if trees is None else f"model.ensemble.restore({trees.size})"
    sources = library_sources()
    sources[f"{_HOME}.py"] = _PROGRAM.format(memory=", ".join(memory), restore=restore)
    ending = "predict = _load().predict\n"
    library = prune(_link(_imported(sources, job)), ast.parse(ending).body)
    nodes = [node for statement in library for node in ast.walk(statement)]
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    settings = [f"    job.{n} = {value!r}" for n, value in sorted(vars(job).items()) if n in used]
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and node.decorator_list:
            _shield_indexes(node)
    code = ast.unparse(linker.Unbracket().visit(ast.Module(library, [])))
    return "\n\n".join([code, "\n".join(["def _settle(job):", *settings]), data + ending])


def _link(modules: dict[str, linker.Module]) -> list[ast.stmt]:
    """All in one namespace. The program comes first in the choice of names."""
    names: dict[linker.Symbol, str] = {}
    taken = {"predict", "_settle"}
    for module in sorted(modules.values(), key=lambda module: module.name != _HOME):
        module.home = _HOME
        names |= {(module.name, own): linker.unique_name(own, taken) for own in module.defined}
    bundle = linker.Bundle(_HOME, modules, names)
    linked = ast.parse("\n".join(map(bundle.add, modules.values())))
    return _InPlaceImports().visit(linked).body


def _imported(sources: dict[str, str], job: Job) -> dict[str, linker.Module]:
    """The modules that the program may load for this job, each after those at its top."""
    paths = {p.removesuffix(".py").removesuffix("/__init__").replace("/", "."): p for p in sources}
    modules, pending = {}, [_HOME]

    def load(name: str) -> None:
        if path := paths.pop(name, None):
            module = linker.parse_module((path, sources[path]))
            tree = Specialise(job).visit(ast.Module(module.body, []))
            module.body = tree.body
            for imported in _imports(tree.body):
                load(imported)
            modules[name] = module
            if name != "smidgen":  # whose functions load everything else
                pending.extend(_imports(ast.walk(tree)))

    while pending:
        load(pending.pop())
    return modules


def _imports(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module:
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


class _InPlaceImports(ast.NodeTransformer):
    """An import that was there to put off loading now has its name at hand."""

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        if node.module != _HOME:
            return node
        name, alias = node.names[0].name, node.names[0].asname
        return ast.Pass() if alias == name else ast.parse(f"{alias} = {name}").body[0]


def _shield_indexes(function: ast.FunctionDef) -> None:
    """Some released firmware scales `at` itself in `pointer[at]`, but only a copy in `[at + 0]`."""
    pointers = {a.arg for a in function.args.args if _is_wide_pointer(a.annotation)}
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and _is_wide_pointer(node.value):
            pointers.add(ast.unparse(node.targets[0]))
    for node in ast.walk(function):
        match node:
            case ast.Subscript(value=base, slice=ast.Name() as index):
                if ast.unparse(base) in pointers or _is_wide_pointer(base):
                    node.slice = ast.BinOp(index, ast.Add(), ast.Constant(0))


def _is_wide_pointer(node: ast.expr | None) -> bool:
    """Whether this is the annotation or a cast."""
    name = node.func if isinstance(node, ast.Call) else node
    return isinstance(name, ast.Name) and name.id in _WIDE_POINTERS
