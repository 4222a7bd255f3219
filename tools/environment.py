"""The checkout's .venv, made on first use. This file needs nothing beyond the standard library."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install_project() -> None:
    _install("project", "--editable", ".[unix]")


def install_development_tools() -> None:
    install_project()
    _install("pip", "pip>=25.1")  # The first that reads dependency groups.
    _install("dev", "--group", "dev")


def install_device_stubs() -> None:
    folder = VENV / "device-stubs"
    _install("device-stubs", "--group", "device-stubs", "--upgrade", "--target", str(folder))


def run_module(*arguments: str) -> int:
    """Run `python -m ...` in the environment, from the top of the checkout. Return its status."""
    return subprocess.call([PYTHON, "-m", *arguments], cwd=ROOT)


def _install(name: str, *pip_arguments: str) -> None:
    """Run pip, unless it has run for `name` since pyproject.toml last changed."""
    stamp = VENV / f"{name}.installed"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    _create()
    print(f"Installing into .venv: {name}", file=sys.stderr)
    if run_module("pip", "install", "--quiet", "--disable-pip-version-check", *pip_arguments):
        sys.exit("pip failed; its messages are above.")
    stamp.write_text(wanted)


def _create() -> None:
    if PYTHON.with_stem("pip").exists():
        return
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can check the version)
        sys.exit("Smidgen needs Python 3.11 or later.")
    if subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Could not make .venv. On Debian and Ubuntu, install python3-venv.")
