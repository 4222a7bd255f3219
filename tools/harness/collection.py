"""One pytest item for each test function and target. Test files are parsed, not imported."""

import ast
import linecache
import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from smidgen_host.board.compiler import CompileError
from tools.targets import BOARDS

from .availability import UNIX_TARGETS, skip_if_unavailable
from .runners import VERDICT, BoardRunner, UnixRunner

_FRAME = re.compile(r'^  File "(.+)", line (\d+).*$', re.MULTILINE)


class Target:
    """Keeps a target running from test to test, and starts it afresh after a crash."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._cleanup = ExitStack()
        self._runner: UnixRunner | BoardRunner | None = None
        self._loaded: Path | None = None

    def run(self, file: Path, function: str) -> str:
        try:
            if self._runner is None:
                kind = BoardRunner if self.name in BOARDS else UnixRunner
                self._runner = kind(self.name, file.parent, self._cleanup)
            if self._loaded != file:
                self._runner.load(file)
                self._loaded = file
            output = self._runner.run(function)
        except BaseException:
            self.stop()
            raise
        if not VERDICT.search(output):
            self.stop()
        return output

    def stop(self) -> None:
        self._runner = self._loaded = None
        self._cleanup.close()


_TARGETS = pytest.StashKey[list[Target]]()


def _targets(config: pytest.Config) -> list[Target]:
    if _TARGETS not in config.stash:
        config.stash[_TARGETS] = [Target(name) for name in (*UNIX_TARGETS, *BOARDS)]
        for target in config.stash[_TARGETS]:
            config.add_cleanup(target.stop)
    return config.stash[_TARGETS]


class FirmwareFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        tree = ast.parse(self.path.read_bytes(), self.path)
        for target in _targets(self.config):
            for node in tree.body:
                if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
                    name = f"{node.name}[{target.name}]"
                    yield FirmwareTest.from_parent(self, name=name, definition=node, target=target)


class FirmwareTest(pytest.Item):
    def __init__(self, *, definition: ast.FunctionDef, target: Target, **options: Any) -> None:
        super().__init__(**options)
        self._definition = definition
        self._target = target
        if target.name in BOARDS:
            self.add_marker("emulated")

    def runtest(self) -> None:
        try:
            with skip_if_unavailable():
                output = self._target.run(self.path, self._definition.name)
        except CompileError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        verdict = VERDICT.search(output)
        printed = VERDICT.sub("", output).strip()
        if verdict is None or verdict[1] == "failed":
            pytest.fail(_FRAME.sub(self._with_source_line, printed), pytrace=False)
        self.add_report_section("call", "stdout", printed)
        if verdict[1] == "skipped":
            pytest.skip(verdict[2])

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._definition.lineno - 1, self.name

    def _with_source_line(self, frame: re.Match[str]) -> str:
        """MicroPython's tracebacks give no source, and its asserts no values."""
        source = linecache.getline(str(self.path.parent / frame[1]), int(frame[2])).strip()
        return f"{frame[0]}\n    {source}" if source else frame[0]
