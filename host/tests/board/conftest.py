"""Flashing takes seconds, so each emulated board is flashed once and shared."""

from contextlib import ExitStack, closing
from functools import cache

import pytest

from smidgen_host import Board
from smidgen_host.board.repl import Repl
from smidgen_host.cli import main
from tools.harness.availability import skip_if_unavailable
from tools.targets import BOARDS, emulated_board


@pytest.fixture(scope="session")
def flashed_ports():
    """Gives the port of a board by name, starting and flashing it on first use."""
    with ExitStack() as cleanup:

        @cache
        def port_of(name):
            with skip_if_unavailable():
                port = cleanup.enter_context(emulated_board(name))
            assert Board.flash(port).arch
            return port

        yield port_of


@pytest.fixture(params=[pytest.param(name, marks=pytest.mark.emulated) for name in BOARDS])
def each_port(request, flashed_ports):
    return flashed_ports(request.param)


@pytest.fixture(params=[pytest.param("m3", marks=pytest.mark.emulated)])
def port(request, flashed_ports):
    """One board, for what does not depend on the processor."""
    return flashed_ports(request.param)


@pytest.fixture
def smidgen(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder, and gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return run


@pytest.fixture
def on_board():
    """Runs a program on a board, after a soft reset, and gives what it printed."""

    def run(port, program):
        with closing(Repl(port)) as repl:
            repl.restart()
            return repl.run(program).strip()

    return run
