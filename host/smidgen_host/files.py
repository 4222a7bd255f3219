"""Writing output files so that a failure leaves what was there."""

import os
from pathlib import Path

from smidgen_host.errors import UserError


def write_whole(path: str | os.PathLike[str], data: bytes) -> None:
    target = Path(path)
    try:
        if target.exists() and not target.is_file() and not target.is_dir():
            target.write_bytes(data)  # a pipe or device, which must not be replaced
            return
        target = target.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.new")
        try:
            with draft.open("wb") as file:
                file.write(data)
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error


def check_output(path: Path | None, *inputs: Path | None) -> None:
    """Refuse, before any long work, an output that cannot be written or is also an input."""
    if path is None:
        return
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
        raise UserError(f"Cannot write {path}: {cause}.")
    if path.exists() and any(other and other.exists() and path.samefile(other) for other in inputs):
        raise UserError(f"{path} is also an input. Choose another name for the output.")
