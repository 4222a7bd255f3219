"""Choosing a model's form, and compiling and measuring the module."""

import ast
import copy
from dataclasses import dataclass

from smidgen_host.board.compiler import CompileError, compile_source, without_viper
from smidgen_host.board.linker import Unbracket
from smidgen_host.errors import UserError
from smidgen_host.export import code_form, library_form, table_form
from smidgen_host.export.raw_trees import is_plain_forest, raw_trees
from smidgen_host.model_file import SavedModel
from smidgen_host.reference.model import Model
from smidgen_shared.spec import choose

FORMS = ("code", "table", "library")
MOST_CODE = 16 * 1024  # bytes of an ESP32's executable RAM that the code form may take unasked
_ESP32 = "xtensawin"
_LEAST_CODE_PER_WORD = 4  # of a TREE section, which spares compiling what is far too large


@dataclass(frozen=True)
class Module:
    form: str
    source: str

    def compiled(self, arch: str | None) -> bytes:
        """The .mpy file: machine code for `arch`, or with None bytecode."""
        try:
            return compile_source(self.source, "model", arch, "-O3")
        except CompileError as error:
            reason = str(error).rpartition("\n")[2]
            raise UserError(
                f"The {self.form} form does not compile for {arch} ({reason}). Try another --form."
            ) from error

    def machine_code(self, arch: str) -> int:
        """Bytes of executable RAM, a little overstated: a .mpy of the viper functions alone."""
        kernels = [
            Unbracket().visit(node)
            for node in ast.walk(ast.parse(self.source))
            if isinstance(node, ast.FunctionDef)
            and "micropython.viper" in map(ast.unparse, node.decorator_list)
        ]
        return len(Module(self.form, "\n".join(map(ast.unparse, kernels))).compiled(arch))


def export(
    model: SavedModel, input: str | None = None, form: str | None = None, native: bool = True
) -> Module:
    """`input` is "float32" or "int16", by default the model's. Without `native`, plain Python."""
    job = copy.copy(model.job)
    if input:
        choose(job, "input", input)
    typed = Model(job, model.sections)
    if form in ("code", "table") and not (native and is_plain_forest(typed)):
        cause = "a classifier of plain trees, with no windows" if native else "machine code"
        raise UserError(f"The {form} form needs {cause}. Leave out --form.")
    module = _forest(typed, form) if native and is_plain_forest(typed) else None
    module = module or Module("library", library_form.source(typed))
    source = _heading(model, typed) + module.source
    return Module(module.form, source if native else without_viper(source))


def _forest(model: Model, form: str | None) -> Module | None:
    if form == "library":
        return None
    job, trees = model.job, raw_trees(model)
    if form == "code":
        return Module("code", code_form.source(job, trees))
    if not form and model.sections["TREE"].size * _LEAST_CODE_PER_WORD <= MOST_CODE:
        module = Module("code", code_form.source(job, trees))
        if module.machine_code(_ESP32) <= MOST_CODE:
            return module
    if source := table_form.source(job, trees):
        return Module("table", source)
    if form:
        raise UserError("This forest does not fit the table form's 256 KB. Leave out --form.")
    return None


def _heading(saved: SavedModel, model: Model) -> str:
    """Comments take no heap. Users' names are quoted, so that each stays on its line."""
    job, names = model.job, saved.names
    row = f"array('{job.input}') of {job.channels or job.features} values"
    lines = ["Written by `smidgen export`.", f"predict(row) takes an {row}."]
    if names:
        for at, column in enumerate(names.columns):
            codes = "" if column.categories is None else f" {dict(enumerate(column.categories))!a}"
            lines.append(f"  row[{at}]: {column.name!a}{codes}")
    if job.window:
        lines.append("Give it every sample in turn. It returns None between windows.")
    if job.false_alarms:
        lines.append("It returns 1 for an anomaly, and otherwise 0.")
    else:
        lines.append("It returns the index of a class.")
        lines += [f"  {at}: {name!a}" for at, name in enumerate(names.classes if names else ())]
    return "".join(f"# {line}\n" for line in lines) + "\n"
