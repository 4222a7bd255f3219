from types import SimpleNamespace

import pytest

from smidgen_host.cli import main


@pytest.fixture
def smidgen(capsys, tmp_path, monkeypatch):
    """Run a command in an empty folder, and check its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*words, code=0):
        capsys.readouterr()
        found = main([str(word) for word in words])
        out, err = capsys.readouterr()
        assert found == code, err
        return SimpleNamespace(out=out, err=err, lines=out.splitlines())

    return run
