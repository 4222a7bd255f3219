"""`python -m tools.code_size`: compile the library for real chips, and print its size."""

from smidgen_host.board.compiler import compiled_library, has_machine_code


def main() -> None:
    print(f"{'bytes of .mpy':<14}{'all':>8}{'in modules with machine code':>32}")
    for arch in ("xtensawin", "rv32imc", "armv6m", None):
        sizes = {path: path.stat().st_size for path in compiled_library(arch).rglob("*.mpy")}
        native = sum(size for path, size in sizes.items() if has_machine_code(path))
        print(f"{arch or 'bytecode':<14}{sum(sizes.values()):>8,}{native:>32,}")


if __name__ == "__main__":
    main()
