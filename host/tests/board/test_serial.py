"""Training and moving files over the serial port of an emulated board."""

import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random

import numpy as np
import pytest
import serial

from smidgen_host import Board, load
from smidgen_host.board import repl
from smidgen_host.board.examples import example
from smidgen_host.errors import UserError
from smidgen_host.model_file import SavedModel, encode
from smidgen_host.reference.training import fit
from tools.harness.faulty_line import garble
from tools.harness.tap import tapped

RESET = b"\x03\x03import machine; machine.reset()\x04"


def write_table(path, rows, features):
    values = np.random.default_rng(0).normal(size=(rows, features))
    fault = values[:, 0] + values[:, 1] > 2
    head = ",".join([*(f"x{at}" for at in range(features)), "fault"])
    np.savetxt(path, np.column_stack([values, fault]), "%.4g", ",", header=head, comments="")
    return path


def test_compare_agrees(each_port, smidgen):
    data = write_table("data.csv", 500, 4)
    status, output, _ = smidgen(
        "compare", data, "--label", "fault", "--rounds", 4, "--on", each_port, "--json"
    )
    result = json.loads(output)
    assert (status, result["model_identical"], result["mismatched_predictions"]) == (0, True, 0)


def test_100_000_rows_take_under_a_megabyte_of_wire(port, smidgen):
    train = ("train", write_table("data.csv", 100_000, 10), "--label", "fault")
    train += ("--class-cost", "1=20", "--rounds", 40)
    with tapped(port) as tap:
        status, _, messages = smidgen(*train, "-o", "board.smg", "--on", tap.url)
    line_seconds, latency_seconds = tap.bytes / 11_520, tap.round_trips * 0.005
    assert status == 0 and tap.bytes <= 1_000_000 and latency_seconds < line_seconds
    promised = int(messages.partition("will take about ")[2].split()[0])
    assert promised == pytest.approx(line_seconds + latency_seconds, rel=0.2)
    smidgen(*train, "-o", "host.smg")
    assert Path("board.smg").read_bytes() == Path("host.smg").read_bytes()
    print(f"{tap.bytes} bytes, {tap.round_trips} round trips, {promised} s promised")


def test_damaged_frames_and_a_hard_reset_in_mid_training(each_port):
    job, rows = example("costing", "tree")
    faults, random, said = [], Random(1), []

    def tamper(data):
        fault = faults.pop(0) if faults else None
        return RESET if fault == "reset" else garble(fault, data, random) if fault else data

    with tapped(each_port, tamper) as tap, Board(tap.url, say=said.append) as board:
        faults += [None, None, "flip", "repeat", None, None, "drop", None, None, None, "reset"]
        board.fit(job, rows)
        assert board.model_bytes() == encode(fit(job, rows))
    assert not faults and said == ["The board reset or stopped answering. Starting again."]


def test_a_board_that_is_deaf_at_first_and_whose_boot_py_never_ends(port, on_board, monkeypatch):
    monkeypatch.setattr(repl, "_BOOT_SECONDS", 0.5)
    on_board(port, "with open('boot.py', 'w') as file: file.write('while True: pass')")
    writes = count()
    try:
        with tapped(port, lambda data: data * (next(writes) > 10)) as tap, Board(tap.url) as board:
            assert board.read_file("boot.py") == b"while True: pass"
    finally:
        on_board(port, "import os; os.remove('boot.py')")


def test_ctrl_c_leaves_the_board_at_its_prompt(port, tmp_path):
    data = write_table(tmp_path / "data.csv", 5000, 10)
    train = ["train", data, "--label", "fault", "-o", tmp_path / "m.smg", "--on", port]
    with subprocess.Popen(
        [sys.executable, "-m", "smidgen_host", *train], stderr=subprocess.PIPE, text=True
    ) as command:
        assert any("will take about" in line for line in command.stderr)
        command.send_signal(signal.SIGINT)
        assert command.stderr.read() == "smidgen: interrupted\n"
    with serial.Serial(port, timeout=10) as line:
        line.write(b"6 * 7\r")
        assert line.read_until(b"\n42\r\n").endswith(b"\n42\r\n")
    assert not (tmp_path / "m.smg").exists()


def test_a_model_goes_there_and_back(port, smidgen, on_board):
    name = 'it\'s; "pümp".smg'
    SavedModel(fit(*example("costing", "tree"))).save(name)
    assert smidgen("put", name, "--on", port)[0] == 0
    on_board(port, f"import smidgen; smidgen.load({name!r}).save('again.smg')")
    assert smidgen("get", "again.smg", "--on", port)[0] == 0
    assert Path("again.smg").read_bytes() == Path(name).read_bytes()
    assert "here already" in smidgen("get", "again.smg", "--on", port)[2]
    assert "names a program" in smidgen("put", name, "main.py", "--on", port)[2]
    assert "No such file" in smidgen("put", name, "nowhere/", "--on", port)[2]

    # As after a power cut in a save: the spare is whole, and the model's own file is not.
    on_board(port, "import os; os.rename('again.smg', 'cut.smg.new'); open('cut.smg', 'w').close()")
    assert smidgen("get", "cut.smg", "--on", port)[0] == 0
    assert load("cut.smg").to_bytes() == Path(name).read_bytes()


def test_get_takes_any_file_but_no_damaged_model(port, smidgen, on_board):
    on_board(
        port,
        "for name, head in (('log.bin', b''), ('bad', b'SMG\\x01')):\n"
        " with open(name, 'wb') as file: file.write(head + bytes(range(256)) * 9)",
    )
    assert smidgen("get", "log.bin", "--on", port)[0] == 0
    assert Path("log.bin").read_bytes() == bytes(range(256)) * 9
    for path, cause in (("bad", "damaged model"), ("absent", "No such file"), ("lib", "directory")):
        status, _, message = smidgen("get", path, "--on", port)
        assert status == 2 and cause in message and not os.path.exists(path)


def test_a_busy_port_says_what_to_do(port):
    with closing(Board(port)), pytest.raises(UserError, match=r"is busy\. Close the program"):
        Board(port)
