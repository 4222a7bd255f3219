"""Parties reach the relay over TCP. What crosses is already sealed, so plain sockets will do."""

import socket
import struct
from argparse import ArgumentTypeError
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from urllib.parse import urlsplit

from smidgen_host.errors import UserError
from smidgen_host.sealed.party import Party
from smidgen_host.sealed.relay import Answerer

Address = tuple[str, int]
DEFAULT_ADDRESS = "127.0.0.1:7410"
_GREETING = b"smidgen party "
_GREETING_SECONDS = 5
_REPLY_SECONDS = 60


def address(text: str) -> Address:
    try:
        parts = urlsplit("//" + text)
        if parts.hostname and parts.port is not None:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not an address such as {DEFAULT_ADDRESS}")


def listen(at: Address) -> socket.socket:
    try:
        return socket.create_server(at, family=socket.AF_INET6 if ":" in at[0] else socket.AF_INET)
    except OSError as error:
        raise UserError(f"Cannot listen on {at[0]}:{at[1]}: {error.strerror}.") from error


def gather(
    server: socket.socket, cleanup: ExitStack, say: Callable[[str], None], count: int
) -> list[Answerer]:
    """Wait until each party has connected. A party that connects again replaces itself."""
    connected: dict[int, socket.socket] = {}
    say(f"Waiting for {count} parties on port {server.getsockname()[1]}")
    while len(connected) < count:
        connection = cleanup.enter_context(server.accept()[0])
        connection.settimeout(_GREETING_SECONDS)
        try:
            greeting = _receive(connection)
        except OSError:
            greeting = b""
        if greeting[:-1] == _GREETING and greeting[-1] < count:
            connection.settimeout(_REPLY_SECONDS)
            connected[greeting[-1]] = connection
            say(f"Party {greeting[-1] + 1} has joined")
        else:
            connection.close()
    return [partial(_ask, connected[number], number) for number in range(count)]


def take_part(party: Party, relay: Address) -> None:
    """Answer the board through the relay until the run is over."""
    try:
        with socket.create_connection(relay) as connection:
            _send(connection, _GREETING + bytes([party.key.number]))
            while not party.done:
                _send(connection, party.answer(_receive(connection)))
    except ConnectionRefusedError:
        raise UserError(
            f"No relay at {relay[0]}:{relay[1]}. Start `smidgen relay` first."
        ) from None
    except OSError as error:
        raise UserError(f"The run broke off before its end: {error.strerror or error}.") from error


def _ask(connection: socket.socket, number: int, request: bytes) -> bytes:
    try:
        _send(connection, request)
        return _receive(connection)
    except OSError as error:
        raise UserError(f"Party {number + 1} left before the end of the run.") from error


def _send(connection: socket.socket, data: bytes) -> None:
    connection.sendall(struct.pack("<H", len(data)) + data)


def _receive(connection: socket.socket) -> bytes:
    return _exactly(connection, *struct.unpack("<H", _exactly(connection, 2)))


def _exactly(connection: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := connection.recv(size - len(data))):
            raise ConnectionError("the other end hung up")
        data += more
    return data
