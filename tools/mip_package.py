"""`python -m tools.mip_package`: write the package.json that `mpremote mip install` reads."""

import json
import tomllib

from tools.environment import ROOT

PATH = ROOT / "package.json"


def contents() -> str:
    """The agent is left out: the host talks only to a library that `smidgen flash` has checked."""
    urls = [
        [path.relative_to(ROOT / part).as_posix(), path.relative_to(ROOT).as_posix()]
        for part in ("device", "shared")
        for path in (ROOT / part).rglob("*.py")
        if path.parent.name != "agent"
    ]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = ",\n".join(f"    {json.dumps(pair)}" for pair in sorted(urls))
    return f'{{\n  "version": "{project["version"]}",\n  "urls": [\n{lines}\n  ]\n}}\n'


if __name__ == "__main__":
    PATH.write_text(contents(), encoding="utf-8")
