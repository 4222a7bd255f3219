"""The real agent behind a line that misbehaves, in virtual time so that timeouts cost nothing."""

from collections import Counter
from random import Random

from smidgen_host.board.interpreter import Interpreter
from smidgen_host.board.lines import START_AGENT, ProcessLine

BOOT_LINES = (
    b"ets Jul 29 2019 12:21:46\r\n\r\nrst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)\r\n"
)
FAULTS = ("drop", "flip", "repeat", "noise", "ctrl-c", "stall", "reset", "silent reset", "hang up")
_RING_BYTES = 259
_STARVED = b"\x03"  # never in a frame

# The agent says when it has run out of input, so the test knows without waiting.
_LOCKSTEP = """
import smidgen.agent
class Console:
    def __init__(self):
        self.stdin = self.buffer = self
        self.stdout, self.pending = sys.stdout, b''
    def read(self, size):
        while len(self.pending) < size:
            sys.stdout.buffer.write(b'\\x03')
            self.pending += sys.stdin.buffer.read(int(sys.stdin.buffer.read(3) or sys.exit()))
        data, self.pending = self.pending[:size], self.pending[size:]
        return data
smidgen.agent.sys = Console()
"""


class FaultyLine:
    """`plan` maps the number of a write, from 0, to the fault that strikes it or its answer."""

    bytes_per_second = 11_520.0

    def __init__(self, interpreter: Interpreter) -> None:
        self._agent = ProcessLine(interpreter, "pass" + _LOCKSTEP + START_AGENT)
        self.now = 0.0
        self.struck: Counter[str] = Counter()
        self.overflowed = 0
        self.arm({}, Random())

    def arm(self, plan: dict[int, str], random: Random, translating: bool = False) -> None:
        self._plan, self._random, self._translating = plan, random, translating
        self.writes = 0

    def start(self) -> None:
        self._agent.start()
        self._state, self._busy_until = "agent", 0.0
        self._ring = self._output = b""
        self._listen()

    def close(self) -> None:
        self._agent.close()

    def write(self, data: bytes) -> None:
        fault = self._plan.get(self.writes)
        self.writes += 1
        self.now += len(data) / self.bytes_per_second
        outbound = self._random.random() < 0.5
        if fault:
            self.struck[fault] += 1
            data = self._strike(fault, data, outbound)
        if self._state == "prompt":
            self._output += data
        self.overflowed += max(0, len(self._ring) + len(data) - _RING_BYTES)
        self._ring = (self._ring + data)[:_RING_BYTES]
        self._work()
        if fault and not outbound and self._output:
            self._output = garble(fault, self._output, self._random)

    def read(self, seconds: float) -> bytes:
        if not self._output:
            self.now += seconds
            self._work()
        data, self._output = self._output, b""
        return data.replace(b"\n", b"\r\n") if self._translating else data

    def _strike(self, fault: str, data: bytes, outbound: bool) -> bytes:
        if fault == "stall":
            self._busy_until = self.now + self._random.uniform(0.6, 20)
        elif fault == "reset":
            self._state = "prompt"
            self._output += BOOT_LINES + b"MicroPython v1.25.0\r\n>>> "
        elif fault == "silent reset":  # into a main.py that prints nothing
            self._state = "main.py"
        elif fault == "hang up":  # every start from now on fails
            self._plan = dict.fromkeys(range(100_000), "silent reset")
        elif fault == "ctrl-c":
            return data[:5] + b"\x03" + data[6:]
        elif outbound:
            return garble(fault, data, self._random)
        return data

    def _work(self) -> None:
        if self._state != "agent" or self.now < self._busy_until or not self._ring:
            return
        data, self._ring = self._ring, b""
        if b"\x03" in data:
            self._state = "raw prompt"
            self._output += b"\x04Traceback (most recent call last):\r\nKeyboardInterrupt:\r\n\x04>"
        else:
            self._agent.write(b"%03d" % len(data) + data)
            self._output += self._listen()

    def _listen(self) -> bytes:
        heard = b""
        while not heard.endswith(_STARVED):
            heard += self._agent.read(60)
        return heard[:-1]


def garble(fault: str, data: bytes, random: Random) -> bytes:
    """Half of these strike a frame's head or its end, where they are hardest to recover from."""
    at = random.choice([random.randrange(len(data)), random.choice([0, 1, 2, len(data) - 1])])
    at = min(at, len(data) - 1)
    length = random.choice([1, 1, 7, len(data)])
    if fault == "drop":
        return data[:at] + data[at + length :]
    if fault == "flip":
        return data[:at] + bytes([data[at] ^ 1 << random.randrange(8)]) + data[at + 1 :]
    if fault == "repeat":
        return data[: at + length] + data[at:]
    if fault == "noise":
        return data[:at] + random.choice([BOOT_LINES, random.randbytes(40)]) + data[at:]
    return data
