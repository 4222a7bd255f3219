"""Finding a board's serial port, and explaining one that will not open."""

import errno
import os

import serial
from serial.tools import list_ports

from smidgen_host.errors import BoardError

_CABLE = "Plug the board in, with a cable that carries data."


def find_port() -> str:
    """The one USB serial port. With several, a guess could interrupt some other device."""
    match _usb_ports():
        case [port]:
            return port
        case []:
            raise BoardError(f"No board was found on USB. {_CABLE}")
        case ports:
            raise BoardError(f"There are several serial ports. Name one: {', '.join(ports)}.")


def why_not_open(port: str) -> str:
    """mpremote drops the cause of a failure, so this tries once more to learn it."""
    try:
        serial.serial_for_url(port, exclusive=True).close()
    except (OSError, ValueError) as error:
        return _explain(port, error)
    return f"{port} was not ready. Try again."


def _explain(port: str, error: Exception) -> str:
    code = getattr(error, "errno", None)
    if os.name == "nt":  # where pyserial gives only text, and a busy port is "denied"
        causes = {"FileNotFoundError": errno.ENOENT, "PermissionError": errno.EBUSY}
        code = next((code for name, code in causes.items() if name in str(error)), None)
    if code == errno.ENOENT:
        others = ", ".join(_usb_ports())
        return f"There is no serial port {port}. " + (f"Found: {others}." if others else _CABLE)
    if code in (errno.EBUSY, errno.EAGAIN):
        return f"{port} is busy. Close the program that uses it, such as Thonny or mpremote."
    if code in (errno.EACCES, errno.EPERM):
        return (
            f"You have no permission to use {port}. "
            "Join the group that owns it (often dialout or uucp), and log in again."
        )
    return f"Cannot open {port} as a serial port ({error}). Check its name."


def _usb_ports() -> list[str]:
    return sorted(port.device for port in list_ports.comports() if port.vid is not None)
