"""Writing output files so that a failure leaves what was there."""

import os
from pathlib import Path

from smidgen_host.errors import UserError

# Tables, programs, keys and results, which a slip of the keyboard must not replace with a model.
_KINDS = ".csv .tsv .txt .log .gz .bz2 .zst .parquet .pq .xlsx .xlsm .npy .py .key .toml .smg .html"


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


def check_output(path: Path | None, *inputs: Path | None, kind: str | None = None) -> None:
    """Refuse, before any long work, an output that cannot be written or is also an input.

    Given the output's usual extension, also refuse to replace a file of another kind.
    """
    if path is None:
        return
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
        raise UserError(f"Cannot write {path}: {cause}.")
    if path.exists() and any(other and other.exists() and path.samefile(other) for other in inputs):
        raise UserError(f"{path} is also an input. Choose another name for the output.")
    is_other_kind = path.suffix.lower() in set(_KINDS.split()) - {kind}
    if kind and is_other_kind and path.is_file() and path.stat().st_size:
        raise UserError(f"{path} holds something else. Name the output {path.with_suffix(kind)}.")
