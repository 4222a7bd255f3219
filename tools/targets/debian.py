"""Source packages from Debian trixie, fetched without root and without touching apt's own state."""

from pathlib import Path

from .commands import TargetUnavailable, require, run

RELEASE = "trixie"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def unpack_sources(packages: list[str], folder: Path) -> None:
    """Unpack each source package, with Debian's patches applied, as `folder / package`."""
    require("apt-get", "apt")
    require("dpkg-source", "dpkg-dev")
    apt = _private_apt(folder / "apt")
    run(*apt, "update", "--error-on=any")
    run(*apt, "source", "--download-only", *packages, folder=folder)
    for package in packages:
        (description,) = folder.glob(f"{package}_*.dsc")
        run("dpkg-source", "--extract", description.name, package, folder=folder)


def _private_apt(state: Path) -> list[str]:
    (state / "lists" / "partial").mkdir(parents=True)
    (state / "status").touch()
    (state / "sources.list").write_text(
        f"deb-src [signed-by={KEYRING}] {_mirror()} {RELEASE} main\n"
    )
    return [
        "apt-get",
        f"-oDir::Etc::sourcelist={state / 'sources.list'}",
        "-oDir::Etc::sourceparts=-",
        f"-oDir::State::lists={state / 'lists'}",
        f"-oDir::State::status={state / 'status'}",
        f"-oDir::Cache={state}",
    ]


def _mirror() -> str:
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    if not mirrors:
        raise TargetUnavailable("apt knows no Debian mirror (on Debian: apt-get update)")
    return mirrors[0]
