"""Folders in the user's cache that are filled once and then shared between processes."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import platformdirs

from smidgen_host.errors import UserError


def cached_folder(name: str, fill: Callable[[Path], None]) -> Path:
    """Return the folder `name`, first calling `fill` on an empty one if it is not cached yet.

    The folder appears by a rename, so no process sees it half filled, even after a crash.
    """
    folder = platformdirs.user_cache_path("smidgen") / name
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        workspace = tempfile.TemporaryDirectory(dir=folder.parent, prefix="partial-")
    except OSError as error:
        raise UserError(
            f"Cannot write to the cache folder {folder.parent}: {error.strerror}. "
            "Make it writable, or set XDG_CACHE_HOME to a folder that is."
        ) from error
    with workspace:
        partial = Path(workspace.name, folder.name)
        partial.mkdir()
        fill(partial)
        try:
            partial.rename(folder)
        except OSError:
            if not folder.is_dir():  # Otherwise another process got there first.
                raise
    return folder
