"""`smidgen record`, against a serial port that plays back what a board might print."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import serial

from smidgen_host import load

BOOT = "ets Jul 29 2019 12:21:46\r\n" + "load:0x3fff0030,len:4344\r\n" * 3 + "retry 1\r\n" * 3


@pytest.fixture
def record(smidgen, monkeypatch):
    """Records from a port that gives these bytes and is then unplugged."""

    def run(printed, *options, code=0, quiet_start=True):
        data = printed.encode("latin-1")
        pieces = [b""] * quiet_start + [data[at : at + 7] for at in range(0, len(data), 7)]
        port = serial.serial_for_url("loop://")

        def read(size):
            if not pieces:
                raise serial.SerialException("unplugged")
            return pieces.pop(0)

        port.read = read
        monkeypatch.setattr(serial, "serial_for_url", lambda *_, **__: port)
        return smidgen("record", "port", "-o", "log.csv", *options, code=code)

    return run


def logged():
    return Path("log.csv").read_text().splitlines()


@pytest.mark.parametrize(
    ("line", "header"),
    [
        ("{},-2.5", "x1,x2"),
        ("{} -2.5", "x1,x2"),
        ("{}\t-2.5", "x1,x2"),
        ("({}, -2.5)", "x1,x2"),
        ("array('f', [{}, -2.5])", "x1,x2"),
        ("heat: {} flow: -2.5", "heat,flow"),
        ("heat={},flow=-2.5,", "heat,flow"),
        ("{{'heat': {}, 'flow': -2.5}}", "heat,flow"),
    ],
)
def test_samples_are_told_from_noise(record, line, header):
    lines = [line.format(number) + "\r\n" for number in range(5)]
    result = record(BOOT + "".join(lines[:4]) + "\xff\xfe\n7\n" + lines[4] + lines[0][:-3])
    assert logged() == [f"{header},recording_id", *(f"{n},-2.5,1" for n in range(5))]
    assert "skipped: 9" in result.err


def test_a_line_that_began_before_the_port_opened_is_dropped(record):
    record("5,1\n" + "25,1\n" * 2, quiet_start=False)
    assert logged()[1:] == ["25,1,1"] * 2


def test_a_board_can_print_its_header_and_labels(record):
    record("heat,flow,state\n1,2,ok\n3,nan,=1+1\n5,6,\x1b[2J\n7,8,ok\n", "--rows", 3)
    assert logged() == [
        "heat,flow,state,recording_id",
        "1,2,ok,1",
        "3,nan,'=1+1,1",
        "5,6,\\x1b2J,1",
    ]


def test_recordings_add_up_to_a_table_that_trains(record, smidgen):
    record("1.5,2\n1.25,3\n" * 20, "--label", "idle", "--columns", "heat,flow")
    record("8.5,2\n8.25,3\n" * 20, "--label", "busy")
    assert logged()[40:42] == ["1.25,3,idle,1", "8.5,2,busy,2"]
    smidgen("train", "log.csv", "--label", "label", "-o", "model.smg")
    assert [column.name for column in load("model.smg").names.columns] == ["heat", "flow"]


@pytest.mark.parametrize(
    ("printed", "options"),
    [("1,2,3\n", "--label b"), ("1,2,3\n", ""), ("1,2\n", ""), ("hello\n", "--label b")],
)
def test_a_recording_that_does_not_fit_leaves_the_log_alone(record, printed, options):
    record("1,2\n" * 3, "--label", "a")
    before = logged()
    record(printed * 3, *options.split(), code=2)
    assert logged() == before


def test_another_kind_of_file_is_not_added_to(record):
    Path("log.csv").write_text("x1,x2\n1,2\n")
    assert "Choose another file" in record("1,2\n" * 3, code=2).err


def test_a_recording_cut_short_keeps_its_rows_but_fails(record):
    record("1,2\n" * 4, "--rows", 9, code=1)
    assert len(logged()) == 5


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_ctrl_c_ends_a_recording_from_a_real_port(tmp_path):
    board, port = os.openpty()
    log = tmp_path / "log.csv"
    command = [sys.executable, "-m", "smidgen_host", "record", os.ttyname(port), "-o", log]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as recorder:
        assert "Recording" in recorder.stderr.readline()
        while recorder.poll() is None and not (log.exists() and "1,2" in log.read_text()):
            os.write(board, b"1,2\r\n")
            time.sleep(0.01)
        recorder.send_signal(signal.SIGINT)
        assert recorder.wait() == 0
    assert set(log.read_text().splitlines()) == {"x1,x2,recording_id", "1,2,1"}
    os.close(board)
    os.close(port)
