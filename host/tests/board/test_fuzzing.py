"""Damaged model files and frames are refused at both ends, even with their checksums repaired."""

import struct
import subprocess
from binascii import crc32
from contextlib import closing
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from random import Random

import numpy as np
import pytest

from smidgen_host import Board
from smidgen_host.board import records
from smidgen_host.board.examples import covering_pairs, example
from smidgen_host.board.lines import START_AGENT, ProcessLine
from smidgen_host.board.link import Link
from smidgen_host.errors import BoardError, BoardFull, BoardLost
from smidgen_host.model_file import decode, encode
from smidgen_host.reference.training import fit, make_trainer
from smidgen_shared import commands, container, frames
from smidgen_shared.spec import pack

PROGRAM = Path(__file__).with_name("programs") / "open_models.py"
AWKWARD = (0, 1, 2, 3, 5, 6, 63, 64, 0x1000, 0x3FFF, 0xFFFF, (1 << 30) - 1, 1 << 31, (1 << 32) - 1)
SMALL = {"sample": 16, "bins": 8, "rows_per_round": 16}


def small_models():
    options = [{"method": method, "learner": learner} for method, learner in covering_pairs()]
    options.append({"method": "costing", "learner": "bayes", "vote": "sign"})
    return [encode(fit(*example(**SMALL, **own))) for own in options]


def mutated(data, random):
    """A word changed, or some words added or removed."""
    data, at = bytearray(data), random.randrange(len(data) // 4) * 4
    (word,) = struct.unpack_from("<I", data, at)
    kind = random.random()
    if kind < 0.1:
        del data[at : at + random.choice([4, 8, len(data)])]
    elif kind < 0.2:
        data[at:at] = data[at : at + random.choice([4, 8, len(data)])]
    else:
        words = (random.choice(AWKWARD), word ^ 1 << random.randrange(32), word + 1, word - 1)
        struct.pack_into("<I", data, at, random.choice(words) % (1 << 32))
    return bytes(data)


def with_a_mutated_section(data, random):
    sections = {tag: data[at : at + n] for tag, (at, n) in container.index(BytesIO(data)).items()}
    tag = random.choice([tag for tag in sections if len(sections[tag]) >= 4])
    sections[tag] = mutated(sections[tag], random)
    file = BytesIO()
    container.write(file.write, [(tag, body, len(body)) for tag, body in sections.items()])
    return file.getvalue()


def host_verdict(data):
    try:
        model = decode(data)
    except ValueError:
        return "refused"
    rows = np.outer(np.arange(4), np.arange(model.job.features) + 3) * 37 % 2000 - 1000
    return " ".join(map(str, model.score(rows.astype(np.float32))))


def device_verdicts(interpreter, folder, files):
    """For each file, its answers when loaded to predict, and its fate when loaded to learn."""
    for number, data in enumerate(files):
        (folder / f"{number}.smg").write_bytes(data)
    command = interpreter.command(PROGRAM, str(len(files)))
    done = subprocess.run(
        command, cwd=folder, env=interpreter.environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, (done.stdout.count("\n"), done.stdout[-500:], done.stderr)
    return [tuple(line.split(",")) for line in done.stdout.splitlines()]


def test_every_truncation_and_a_flip_in_every_byte_is_refused(i386, tmp_path):
    data = small_models()[0]
    files = [data[:size] for size in range(len(data))] + [data + b"\0"]
    files += [data[:at] + bytes([b ^ 1 << at % 8]) + data[at + 1 :] for at, b in enumerate(data)]
    print(len(files), "files")
    assert set(map(host_verdict, files)) == {"refused"}
    assert set(device_verdicts(i386, tmp_path, files)) == {("refused", "refused")}


@pytest.mark.parametrize("native", [False, True], ids=["bytecode", "viper"])
def test_repaired_files_are_refused_by_both_or_answered_alike(i386, tmp_path, native):
    random, models = Random(native), small_models()
    files = [with_a_mutated_section(random.choice(models), random) for _ in range(700)]
    for _ in range(150):
        body = mutated(random.choice(models)[:-4], random)
        files.append(body + struct.pack("<I", crc32(body)))
    expected = list(map(host_verdict, files))
    print(expected.count("refused"), "of", len(files), "refused")
    assert 200 < expected.count("refused") < len(files) - 100
    verdicts = device_verdicts(replace(i386, native=native), tmp_path, files)
    assert sum(learning == "learned" for _, learning in verdicts) > 100
    for number, (host, (answers, learning)) in enumerate(zip(expected, verdicts, strict=True)):
        # To predict, a board leaves unread the sections that only learning needs.
        assert answers == host or host == learning == "refused", number


def test_no_damaged_frame_decodes_to_something_else():
    frame = frames.encode(frames.DATA, 7, bytes(range(200)) + b"}}]")
    body = frame[frames.HEAD_BYTES :]
    sent = frames.decode(body)
    assert sent == (frames.DATA, 7, bytes(range(200)) + b"}}]")
    for at in range(len(body)):
        flips = [bytes([body[at] ^ 1 << bit]) for bit in range(8)]
        for middle in (*flips, b"", 2 * body[at : at + 1]):
            assert frames.decode(body[:at] + middle + body[at + 1 :]) in (None, sent)
        assert frames.decode(body[:at]) is None


def conversation(job, rows):
    """Everything that the host says to train and to predict."""
    words = pack(job)
    said = struct.pack("<BH", commands.CREATE, len(words)) + words.tobytes() + bytes([commands.FIT])
    said += b"".join(records.shortcut_pass(job, one) for one in make_trainer(job, rows).fit())
    return said + struct.pack("<BI", commands.PREDICT, 2) + rows.features[:2].tobytes()


def test_sound_frames_with_unsound_contents_never_lead_a_kernel_astray(i386):
    """In bytecode, a stray index is an IndexError."""
    # Random bytes must not name files on this computer.
    disarm = "import smidgen.agent as a;obey=a._Agent.obey;" + (
        f"a._Agent.obey=lambda s,c:obey(s,c if c<={commands.PREDICT} else 0);"
    )
    program = disarm + START_AGENT
    talks = [conversation(*example(*pair, **SMALL, rounds=2)) for pair in covering_pairs()]
    random, refused = Random(0), 0
    with closing(ProcessLine(replace(i386, native=False), program)) as line:
        line.start()
        link = Link(line)
        for _ in range(400):
            talk = random.choice(talks)
            skip = random.choice([3, random.randrange(len(talk) - 4)])
            talk = talk[:skip] + mutated(talk[skip : skip + 120], random) + talk[skip + 120 :]
            link.reset()
            try:
                link.write(talk + bytes([commands.HELLO]) * 500)
            except BoardError as error:
                assert not isinstance(error, BoardLost), talk
                # A refusal is a ValueError, whose name the host drops.
                assert isinstance(error, BoardFull) or "Error:" not in str(error), talk
                refused += 1
    print(refused, "refused")
    assert refused > 100


def test_the_host_refuses_a_damaged_model_in_sound_frames(i386, tmp_path):
    data = small_models()[0]
    (tmp_path / "bad.smg").write_bytes(data[:-9] + b"?" + data[-8:])
    with Board(ProcessLine(i386, folder=tmp_path)) as board:
        for refusing in (board.get, board.load):
            with pytest.raises(BoardError, match=r"bad\.smg on the board: damaged model"):
                refusing("bad.smg")
