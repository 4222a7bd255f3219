"""Building each target from Debian's MicroPython source, once, into the user's cache."""

import hashlib
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock

from . import debian
from .commands import TargetUnavailable, require, run

ADDITIONS = Path(__file__).parent / "firmware"


@dataclass(frozen=True)
class Recipe:
    compiler: str
    debian_packages: str
    port: str
    product: str
    additions: tuple[str, ...]
    """Folders of `firmware/`, built in as MicroPython user modules."""
    settings: tuple[str, ...]


_BOARD_SETTINGS = ("MICROPY_VFS_LFS2=1", "MICROPY_VFS_FAT=1")

RECIPES = {
    "i386": Recipe(
        compiler="gcc",
        debian_packages="gcc-multilib",
        port="unix",
        product="micropython",
        additions=("aes",),
        settings=(
            "CC=gcc -m32",
            # SSE rounds each operation to float32, as a board does; the x87 unit would not.
            "CFLAGS_EXTRA=-msse2 -mfpmath=sse -DMICROPY_FLOAT_IMPL=MICROPY_FLOAT_IMPL_FLOAT -g0",
            "CWARN=",
            "MICROPY_PY_BTREE=0",
            "MICROPY_PY_FFI=0",
            "MICROPY_PY_SSL=0",
            "MICROPY_PY_THREAD=0",
        ),
    ),
    "m3": Recipe(
        compiler="arm-none-eabi-gcc",
        debian_packages="gcc-arm-none-eabi libnewlib-arm-none-eabi",
        port="qemu",
        product="firmware.elf",
        additions=("aes", "board"),
        settings=("BOARD=MPS2_AN385", *_BOARD_SETTINGS),
    ),
    "rv32": Recipe(
        compiler="riscv64-unknown-elf-gcc",
        debian_packages="gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf",
        port="qemu",
        product="firmware.elf",
        additions=("aes", "board"),
        settings=(
            "BOARD=VIRT_RV32",
            # Its machine code is the larger, and beside the tests' own rows fills the usual 140 KB.
            f"MICROPY_HEAP_SIZE={200 * 1024}",
            # Debian's C library is built for this exact architecture string.
            "RV32_ARCH=rv32imac -misa-spec=2.2",
            # Keeps variables in plain .bss, the one section that the port clears after a reset.
            "CFLAGS_EXTRA=-fno-data-sections -msmall-data-limit=0",
            *_BOARD_SETTINGS,
        ),
    ),
}


def build(target: str) -> Path:
    """Return the executable or firmware image of "i386", "m3" or "rv32", building it if need be."""
    recipe = RECIPES[target]
    cache = platformdirs.user_cache_path("smidgen") / "targets"
    product = cache / f"{target}-{_fingerprint(recipe)}" / recipe.product
    if not product.exists():
        require(recipe.compiler, recipe.debian_packages)
        require("make", "make")
        product.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(product.parent / "lock"):
            if not product.exists():
                _build_into(product, recipe)
    return product


def _fingerprint(recipe: Recipe) -> str:
    digest = hashlib.sha256(f"{debian.RELEASE} {recipe}".encode())
    for addition in recipe.additions:
        for path in sorted((ADDITIONS / addition).iterdir()):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def _build_into(product: Path, recipe: Recipe) -> None:
    with tempfile.TemporaryDirectory(prefix="smidgen-build-") as temporary:
        folder = Path(temporary)
        debian.unpack_sources(["micropython", "mbedtls"], folder)
        for addition in recipe.additions:
            shutil.copytree(ADDITIONS / addition, folder / "additions" / addition)
        port = folder / "micropython" / "ports" / recipe.port
        try:
            run(
                "make",
                f"-j{os.cpu_count() or 1}",
                "BUILD=build",
                "FROZEN_MANIFEST=",
                f"USER_C_MODULES={folder / 'additions'}",
                f"MBEDTLS={folder / 'mbedtls'}",
                *recipe.settings,
                folder=port,
            )
        except TargetUnavailable as error:
            error.args = (f"the build needs {recipe.debian_packages}; {error}",)
            raise
        # Readers take no lock, so the product must appear whole.
        partial = product.with_name("partial")
        shutil.copy(port / "build" / recipe.product, partial)
        partial.replace(product)
