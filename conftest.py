"""Fixtures that give a test a real MicroPython to talk to."""

from collections.abc import Iterator

import pytest

from smidgen_host.board.interpreter import Interpreter
from tools.harness.availability import UNIX_TARGETS, skip_if_unavailable, unix_interpreter
from tools.targets import BOARDS, emulated_board


@pytest.fixture(scope="session", params=UNIX_TARGETS)
def interpreter(request: pytest.FixtureRequest) -> Interpreter:
    """Each unix port in turn: 64-bit and 32-bit, as viper and as bytecode."""
    return unix_interpreter(request.param)


@pytest.fixture(scope="session")
def x64() -> Interpreter:
    return unix_interpreter("x64-viper")


@pytest.fixture(scope="session")
def i386() -> Interpreter:
    """Integers, floats and allocations as on a board, at the speed of the host."""
    return unix_interpreter("i386-viper")


@pytest.fixture(params=[pytest.param(board, marks=pytest.mark.emulated) for board in BOARDS])
def emulated_port(request: pytest.FixtureRequest) -> Iterator[str]:
    """The serial port of each emulated board in turn, just booted and with nothing installed."""
    with skip_if_unavailable(), emulated_board(request.param) as port:
        yield port
