"""A wire tap between the host and an emulated board: it counts bytes, and can tamper with them."""

import select
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

import serial


class Tap:
    def __init__(self, url: str, tamper: Callable[[bytes], bytes]) -> None:
        self.url, self._tamper = url, tamper
        self.bytes = 0  # both ways
        self.round_trips = 0

    def relay(self, host: socket.socket, board: serial.Serial, stop: Event) -> None:
        host.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        answered = True
        while not stop.is_set():
            ready = select.select([host, board], [], [], 0.1)[0]
            if board in ready:
                data = board.read(4096)
                host.sendall(data)
                answered = True
            elif ready:
                if not (data := host.recv(4096)):
                    return
                board.write(self._tamper(data))
                self.round_trips += answered
                answered = False
            else:
                continue
            self.bytes += len(data)


@contextmanager
def tapped(port: str, tamper: Callable[[bytes], bytes] = bytes) -> Iterator[Tap]:
    """Serve `port` at a socket:// URL. `tamper` rewrites what the host sends."""
    stop = Event()
    with socket.create_server(("127.0.0.1", 0)) as server, serial.Serial(port, timeout=0) as board:
        server.settimeout(0.1)
        tap = Tap(f"socket://127.0.0.1:{server.getsockname()[1]}", tamper)

        def serve() -> None:
            while not stop.is_set():
                with suppress(TimeoutError, ConnectionError), server.accept()[0] as host:
                    tap.relay(host, board, stop)

        thread = Thread(target=serve)
        thread.start()
        try:
            yield tap
        finally:
            stop.set()
            thread.join()
