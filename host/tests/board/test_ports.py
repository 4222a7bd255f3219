"""A port that cannot be used is one or two lines that say what to do."""

import errno
import socket
from types import SimpleNamespace

import pytest
import serial

from smidgen_host.board import ports, repl


@pytest.fixture(autouse=True)
def plugged_in(monkeypatch):
    """Stands in for the computer's own ports, which a test must not touch."""
    found = [SimpleNamespace(device="COM1", vid=None)]
    monkeypatch.setattr(ports.list_ports, "comports", lambda: found)
    return lambda device: found.append(SimpleNamespace(device=device, vid=0x10C4))


def refusal(smidgen, *arguments):
    status, output, message = smidgen("flash", *arguments)
    assert (status, output) == (2, "") and message.count("\n") <= 2
    return message


def test_only_a_lone_usb_port_is_chosen(smidgen, plugged_in):
    assert "No board was found" in refusal(smidgen)
    plugged_in("COM3")
    assert ports.find_port() == "COM3"
    plugged_in("COM4")
    assert "Name one: COM3, COM4" in refusal(smidgen)


def test_a_missing_port_lists_the_others(smidgen, plugged_in):
    plugged_in("COM3")
    assert "no serial port absent. Found: COM3" in refusal(smidgen, "absent")


def test_what_is_no_port_at_all(smidgen, tmp_path):
    (tmp_path / "data.csv").touch()
    for name in ("data.csv", "nonsense://x"):
        assert f"Cannot open {name} as a serial port" in refusal(smidgen, name)


def test_a_forbidden_port(smidgen, monkeypatch):
    def deny(*_, **__):
        raise serial.SerialException(errno.EACCES, "could not open port")

    monkeypatch.setattr(serial, "serial_for_url", deny)
    assert "dialout" in refusal(smidgen, "port")


def test_a_port_with_no_micropython_behind_it(smidgen, monkeypatch):
    monkeypatch.setattr(repl, "_KNOCK_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"socket://127.0.0.1:{silent.getsockname()[1]}"
        assert "No MicroPython prompt" in refusal(smidgen, url)
