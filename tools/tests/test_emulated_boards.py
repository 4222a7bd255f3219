"""The ways in which the emulated boards are meant to behave like real ones."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pytest
from mpremote.transport import TransportExecError
from mpremote.transport_serial import SerialTransport

from tools.harness.availability import skip_if_unavailable
from tools.targets import BOARDS, emulated_board


@contextmanager
def raw_repl(port: str) -> Iterator[SerialTransport]:
    with closing(SerialTransport(port, timeout=10)) as board:
        board.enter_raw_repl()
        yield board


def test_a_hard_reset_keeps_files_and_runs_main(emulated_port):
    with raw_repl(emulated_port) as board:
        board.fs_mkdir("lib")
        board.fs_writefile("lib/answer.py", b"VALUE = 6 * 7")
        board.fs_writefile("main.py", b"import answer; print('got', answer.VALUE)")
        board.exec_raw_no_follow("import machine; machine.reset()")
        assert b"got 42" in board.read_until(1, b">>> ")
        board.enter_raw_repl()
        assert board.eval("__import__('answer').VALUE") == 42


def test_ctrl_c_interrupts_running_code(emulated_port):
    with raw_repl(emulated_port) as board:
        board.exec_raw_no_follow("print('spinning')\nwhile True: pass")
        board.read_until(1, b"spinning")
        board.serial.write(b"\x03")
        assert b"KeyboardInterrupt" in board.follow(10)[1]


def test_input_that_overflows_the_buffer_is_dropped(emulated_port):
    with raw_repl(emulated_port) as board:
        board.exec_raw_no_follow(
            "import select, sys, time\n"
            "try:\n print('busy'); time.sleep(60)\n"
            "except KeyboardInterrupt:\n count = 0\n"
            "while select.select([sys.stdin], [], [], 0)[0]:\n"
            " count += len(sys.stdin.buffer.read(1))\n"
            "print(count)"
        )
        board.read_until(1, b"busy")
        board.serial.write(b"x" * 400 + b"\x03")
        assert int(board.follow(10)[0]) == 259


def test_the_clock_follows_the_wall(emulated_port):
    with raw_repl(emulated_port) as board:
        board.exec("from time import ticks_us")
        before = time.monotonic()
        start = board.eval("ticks_us()")
        time.sleep(0.3)
        elapsed = board.eval("ticks_us()") - start
        assert 0.3 <= elapsed / 1e6 <= time.monotonic() - before


def test_fat_can_be_mounted(emulated_port):
    with raw_repl(emulated_port) as board:
        board.exec(
            "import emulator, vfs; vfs.umount('/'); vfs.VfsFat.mkfs(emulator.flash)\n"
            "vfs.mount(vfs.VfsFat(emulator.flash), '/')"
        )
        board.fs_writefile("a long name.smg", b"model")
        assert board.fs_readfile("a long name.smg") == b"model"


def test_counting_is_refused_when_it_would_be_wrong(emulated_port):
    with raw_repl(emulated_port) as board, pytest.raises(TransportExecError, match="start the"):
        board.exec("import emulator; emulator.count_instructions(int)")


TWO_INSTRUCTION_LOOPS = {
    "m3": "@micropython.asm_thumb\ndef spin(r0):\n label(up)\n sub(r0, 1)\n bne(up)",
    "rv32": "@micropython.asm_rv32\ndef spin(a0):\n label(up)\n addi(a0, a0, -1)\n c_bnez(a0, up)",
}


@pytest.mark.emulated
@pytest.mark.parametrize("name", BOARDS)
def test_instructions_are_counted_exactly(name):
    with (
        skip_if_unavailable(),
        emulated_board(name, count_instructions=True) as port,
        raw_repl(port) as board,
    ):
        board.exec("from emulator import count_instructions\n" + TWO_INSTRUCTION_LOOPS[name])
        turns = [1, 2, 3, 1_000, 77_777, 10_000_001]
        counts = board.eval(f"[count_instructions(spin, turns) for turns in {turns}]")
    assert [count - counts[0] for count in counts] == [2 * (n - 1) for n in turns]
