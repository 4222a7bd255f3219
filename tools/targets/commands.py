"""Running the outside programs that a target needs, and saying why when one cannot run."""

import shutil
import subprocess
from pathlib import Path


class TargetUnavailable(Exception):
    """This machine cannot build or run a target. The message says what it lacks."""


def require(program: str, debian_packages: str) -> None:
    if shutil.which(program) is None:
        raise TargetUnavailable(f"{program} is missing (on Debian: apt install {debian_packages})")


def run(*command: str, folder: Path | None = None) -> str:
    """Return the command's standard output."""
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode:
        last_lines = "\n".join(result.stderr.splitlines()[-20:])
        raise TargetUnavailable(f"{command[0]} failed:\n{last_lines}")
    return result.stdout
