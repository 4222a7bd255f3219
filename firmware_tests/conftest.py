"""The tests in this folder run on MicroPython. See docs/development.md."""

from pathlib import Path

import pytest

from tools.harness.collection import FirmwareFile


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> FirmwareFile:
    return FirmwareFile.from_parent(parent, path=module_path)
