"""Sealed mining, against a real MicroPython process and a relay that misbehaves."""

import io
import json
import os
import re
import socket
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from firmware_tests.vectors import CHECKS
from smidgen_host import Board
from smidgen_host.board.lines import ProcessLine
from smidgen_host.board.link import Link
from smidgen_host.board.repl import Repl
from smidgen_host.errors import BoardError, UserError
from smidgen_host.model_file import encode
from smidgen_host.reference.rows import Rows
from smidgen_host.reference.training import fit
from smidgen_host.sealed import cipher
from smidgen_host.sealed.keys import provision, read_party_key
from smidgen_host.sealed.party import Party
from smidgen_host.sealed.records import read_records
from smidgen_host.sealed.relay import CapturedLine, UartLine, relay, unix_board
from smidgen_host.sealed.sealing import main_program
from smidgen_host.tables import read_table
from smidgen_shared import channel, frames
from tools.harness.availability import skip_if_unavailable
from tools.targets import emulated_board

COUNT = 300
_random = np.random.default_rng(0)
VALUES = (_random.normal(size=(COUNT, 1)) + _random.normal(0, 0.3, (COUNT, 3))).astype(np.float32)
LABELS = (VALUES[:, 0] - VALUES[:, 2] > 0.5).astype(int)
COSTS = np.where(LABELS, 5, 1).astype(np.float32)
JOINED = """id = "Key"
rounds = 4
{}
[parties.a]
columns = ["x", "y"]
{}
[parties.b]
columns = ["z"]
alerts = "all"
"""
DETECTING = JOINED.format("false_alarms = 0.05", "")
COSTING = 'label = "is"\nclasses = ["fine", "fraud"]\ncost = "price"'


def write_table(path, rows):
    lines = [
        ",".join(map(str, [7 * row, *VALUES[row], ("fine", "fraud")[LABELS[row]], COSTS[row]]))
        for row in rows
    ]
    path.write_text("\n".join(["key,x,y,z,is,price", *lines]))
    return path


class Setup:
    """Both parties hold every record unless told otherwise, in an order of their own."""

    def __init__(self, folder, terms=DETECTING, holdings=None):
        self.board_key, *self.key_files = provision(terms, "terms", folder / "keys")
        shuffled = [np.random.default_rng(seed).permutation(COUNT) for seed in (1, 2)]
        self.tables = [
            write_table(folder / f"{number}.csv", rows)
            for number, rows in enumerate(holdings or shuffled)
        ]
        self.job = read_party_key(self.key_files[0]).terms.job

    def parties(self):
        keys = map(read_party_key, self.key_files)
        pairs = zip(keys, self.tables, strict=True)
        return [Party(key, read_records(read_table(table), key)) for key, table in pairs]

    def run(self, line, meddle=lambda answerers: answerers):
        parties = self.parties()
        relay(line, lambda count: meddle([party.answer for party in parties]))
        assert all(party.done for party in parties)
        return [[int(alert.id) // 7 for alert in party.alerts] for party in parties]

    def in_the_clear(self, values=VALUES):
        labels = LABELS * (self.job.method == "costing")
        self.model = fit(self.job, Rows(values, labels, COSTS[:, None]))
        alerts = np.flatnonzero(self.model.predict(values)).tolist()
        assert 0 < len(alerts) < COUNT / 2
        return alerts


@pytest.mark.parametrize("check", CHECKS)
def test_the_hosts_cipher_matches_published_vectors(check):
    check(cipher)


@pytest.mark.parametrize(
    "terms",
    [
        DETECTING,
        JOINED.format('method = "qbad"\nfalse_alarms = 0.05', ""),
        JOINED.format(COSTING, "labels = true"),
    ],
)
def test_alerts_equal_those_in_the_clear_in_a_96k_heap(i386, tmp_path, terms):
    setup = Setup(tmp_path, terms.replace("rounds = 4\n", ""))
    found = setup.run(unix_board(replace(i386, heap=96 * 1024), setup.board_key))
    assert found == [setup.in_the_clear()] * 2


def test_a_record_that_a_party_lacks_has_missing_values_and_is_not_its_alert(x64, tmp_path):
    setup = Setup(tmp_path, DETECTING.replace("0.05", "0.25"), [range(10, COUNT), range(COUNT)])
    values = VALUES.copy()
    values[:10, :2] = np.nan
    alerts = setup.in_the_clear(values)
    assert min(alerts) < 10
    assert setup.run(unix_board(x64, setup.board_key)) == [[a for a in alerts if a >= 10], alerts]


def test_parties_may_hold_different_rows(x64, tmp_path):
    terms = f'id = "key"\ncolumns = ["x", "y", "z"]\n{COSTING}\n[parties.a]\n'
    terms += '[parties.b]\nalerts = "none"'
    setup = Setup(tmp_path, terms, [range(120), range(120, COUNT)])
    own = [alert for alert in setup.in_the_clear() if alert < 120]
    assert setup.run(unix_board(x64, setup.board_key)) == [own, []]


def meddling(change, at):
    """The relay changes the `at`-th reply of the first party, knowing all that came before."""

    def meddle(answerers):
        replies = []

        def answer(request):
            replies.append(answerers[0](request))
            return change(replies) if len(replies) == at else replies[-1]

        return [answer, *answerers[1:]]

    return meddle


CHANGES = {
    "altered": lambda seen: bytes([seen[-1][0] ^ 1]) + seen[-1][1:],
    "replayed": lambda seen: seen[-2],
    "reordered": lambda seen: seen[-3],
    "cut short": lambda seen: seen[-1][16:],
    "emptied": lambda seen: b"",
    "lengthened": lambda seen: seen[-1] * 3,
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("at", [4, 61])
def test_the_board_rejects_a_changed_message(x64, tmp_path, change, at):
    setup = Setup(tmp_path)
    with pytest.raises(BoardError, match="refused"):
        setup.run(unix_board(x64, setup.board_key), meddling(CHANGES[change], at))


@pytest.mark.parametrize("change", CHANGES)
def test_a_party_rejects_a_changed_message(x64, tmp_path, change):
    def meddle(answerers):
        seen = []

        def answer(request):
            seen.append(request)
            return answerers[0](CHANGES[change](seen) if len(seen) == 5 else request)

        return [answer, answerers[1]]

    setup = Setup(tmp_path)
    with pytest.raises(UserError, match="not from the board"):
        setup.run(unix_board(x64, setup.board_key), meddle)


def test_another_partys_key_and_an_earlier_connection_are_rejected(x64, tmp_path):
    setup, earlier = Setup(tmp_path), []

    def record(answerers):
        return [lambda request: earlier.append(answerers[0](request)) or earlier[-1], answerers[1]]

    setup.run(unix_board(x64, setup.board_key), record)
    with pytest.raises(BoardError, match="refused"):
        setup.run(unix_board(x64, setup.board_key), lambda a: [lambda _: earlier.pop(0), a[1]])

    def impostor(answerers):
        """The second party, with its own real key, answers in the first one's place."""
        key, state = read_party_key(setup.key_files[1]).key, []

        def answer(request):
            if not state:
                state.append(channel.Channel(cipher, key, request + bytes(16), False))
                return bytes(16)
            return state[0].seal(b"")

        return [answer, answerers[1]]

    with pytest.raises(BoardError, match="refused"):
        setup.run(unix_board(x64, setup.board_key), impostor)


def test_ordinary_commands_and_ctrl_c_get_nothing_and_do_no_harm(x64, tmp_path):
    setup = Setup(tmp_path)
    line = unix_board(x64, setup.board_key)
    line.start()
    line.start = lambda: None
    link = Link(line)
    for command in sorted(set(range(256)) - {channel.START}):
        line.write(b"\x03\x03\x01\x04print(1)\r\n")
        link.reset()
        link.write(bytes([command, 10]) + b"sealed.key")
        with pytest.raises(BoardError) as refusal:
            link.read(1)
        assert str(refusal.value).rstrip(".") == "refused"
    assert setup.run(line)[0] == setup.in_the_clear()


def test_the_capture_holds_no_row_key_or_model_and_hides_how_many_alerts(x64, tmp_path):
    sizes = []
    for rate in ("0.01", "0.2"):
        (folder := tmp_path / rate).mkdir()
        setup, capture, messages = Setup(folder, DETECTING.replace("0.05", rate)), io.BytesIO(), []

        def measure(answerers, messages=messages):
            return [lambda m, a=a: messages.append(len(m)) or a(m) for a in answerers]

        setup.run(CapturedLine(unix_board(x64, setup.board_key), capture), measure)
        sizes.append(messages)
    assert sizes[0] == sizes[1]
    lines = capture.getvalue().split(b"\n")[:-1]
    carried = b"".join(frames.decode(line[frames.HEAD_BYTES :] + b"\n")[2] for line in lines)
    assert len(carried) > 6 * VALUES.nbytes
    setup.in_the_clear()
    model, keys = encode(setup.model), [read_party_key(path).key for path in setup.key_files]
    secrets = [row[:2].tobytes() for row in VALUES] + keys + [key.hex().encode() for key in keys]
    secrets += [model[at : at + 8] for at in range(0, len(model) - 8, 8)]
    assert not [secret for secret in secrets if len(set(secret)) > 3 and secret in carried]


def test_key_files_are_private_and_never_overwritten(smidgen, tmp_path):
    (tmp_path / "terms.toml").write_text(DETECTING)
    umask = os.umask(0)
    try:
        said = smidgen("provision", "terms.toml", "-o", "keys")
    finally:
        os.umask(umask)
    files = sorted((tmp_path / "keys").iterdir())
    assert [(path.name, path.stat().st_mode & 0o777) for path in files] == [
        (name, 0o600) for name in ("a.key", "b.key", "board.key")
    ]
    key = json.loads(files[0].read_text())["key"]
    assert key not in said.out + said.err + files[1].read_text() + repr(read_party_key(files[0]))
    assert "never overwritten" in smidgen("provision", "terms.toml", "-o", "keys", code=2).err
    assert "not a party's key" in smidgen("party", files[2], "x.csv", code=2).err


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ("", "parties"),
        ("rounds = ", "terms.toml"),
        (DETECTING.replace("rounds", "ronds"), "ronds"),
        (DETECTING.replace('"z"', '"X"'), "twice"),
        (DETECTING.replace("parties.a", 'parties."../a"'), "file"),
        (DETECTING.replace('id = "Key"', ""), "`id`"),
        (DETECTING.replace("rounds = 4", 'ram = "1K"'), "needs at least"),
        (JOINED.format(COSTING, ""), "labels = true"),
        (JOINED.format('method = "bagging"', ""), "method"),
    ],
)
def test_bad_terms_are_named(smidgen, tmp_path, terms, expected):
    (tmp_path / "terms.toml").write_text(terms)
    assert expected in smidgen("provision", "terms.toml", "-o", "keys", code=2).err
    assert not (tmp_path / "keys").exists()


def test_the_commands_work_together_over_loopback(tmp_path):
    setup = Setup(tmp_path)

    def start(*words):
        command = [sys.executable, "-m", "smidgen_host", *map(str, words)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    with start(
        "relay", "--on", "unix", "--board-key", setup.board_key, "--listen", "127.0.0.1:0"
    ) as hub:
        port = int(re.search(r"port (\d+)", hub.stderr.readline())[1])
        socket.create_connection(("127.0.0.1", port)).close()  # a caller that is no party
        pairs = zip(setup.key_files, setup.tables, strict=True)
        parties = [start("party", *pair, "--relay", f"127.0.0.1:{port}") for pair in pairs]
        expected = "".join(f"{7 * row},a,1\n" for row in setup.in_the_clear())
        assert [party.communicate()[0] for party in parties] == [expected] * 2
        assert hub.wait() == 0


def test_the_demo_finds_what_no_party_can(smidgen, tmp_path):
    out = smidgen("demo", "sealed", "--capture", "bytes").out
    seen = [int(count) for count in re.findall(r"(?:alone|sealed) +(\d+)", out)]
    assert max(seen[:3]) <= 2 and seen[3] >= 18 and "identical" in out
    assert (tmp_path / "bytes").stat().st_size > 100_000


def test_the_sealed_main_program_serves_a_uart_that_times_out(x64, tmp_path):
    """No emulator here has a second UART, so this stands one in for `machine.UART`."""
    setup = Setup(tmp_path)
    setup.board_key.rename(tmp_path / "sealed.key")
    (tmp_path / "main.py").write_text(main_program((1, 17, 16)))
    machine = """class machine:
 reset = sys.exit
 class UART:
  calls = 0
  def __init__(self, number, baud, tx, rx, rxbuf, timeout): assert (number, tx, rx) == (1, 17, 16)
  def read(self, size):
   self.calls += 1
   return sys.stdin.buffer.read(min(size, 40)) if self.calls % 3 else None
  def write(self, data): return sys.stdout.buffer.write(data[:50])
sys.modules['machine'] = machine
exec(open('main.py').read())"""
    assert setup.run(ProcessLine(x64, "pass\n" + machine, tmp_path))[0] == setup.in_the_clear()


@pytest.mark.emulated
def test_a_sealed_board_mines_and_gives_no_prompt(smidgen, tmp_path):
    setup = Setup(tmp_path, JOINED.format(COSTING + '\nram = "10K"', "labels = true"))
    with skip_if_unavailable(), emulated_board("m3") as port:
        Board.flash(port)
        words = ("seal", port, setup.board_key, "--console", "--yes")
        assert "not sealed" in smidgen(*words, code=2).err, "this board has no os.urandom"
        with closing(Repl(port)) as repl:
            repl.restart()
            with repl.transport() as transport:
                transport.fs_writefile("os.py", b"from uos import *\nurandom = bytes\n")
        smidgen(*words)
        with pytest.raises(BoardError, match="No MicroPython prompt"):
            Board(port)
        assert setup.run(UartLine(port))[0] == setup.in_the_clear()
