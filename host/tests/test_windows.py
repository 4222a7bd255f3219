"""Window features against floating point and against the device, and the command line."""

import json
import subprocess

import numpy as np
import pytest
from problems import AWKWARD

from smidgen_host import Board, load
from smidgen_host.windows import Windows

FEATURES = """
import sys, smidgen
from array import array
from smidgen.sensors.window import Window
for line in sys.stdin:
    size, typecode, *words = line.split()
    window = Window(smidgen.Anomaly(1, 60_000, window=int(size), input=typecode).job)
    for word in words:
        window.reader.read(array("I" if typecode == "f" else "h", [int(word)]))
        window.push()
    print(*window.row)
"""


def features_of(samples):
    return Windows.cut(samples[:, None].astype(np.float32), len(samples), 1).features()[0]


@pytest.mark.parametrize(("offset", "size"), [(0, 1), (101_325, 4), (0, 1e-20), (-3e30, 1e29)])
def test_features_match_floating_point(offset, size):
    wave = np.sin(np.arange(128) * 0.9) + np.random.default_rng(0).normal(0, 0.3, 128)
    samples = (offset + size * wave).astype(np.float32).astype(float)
    bands, level = [], samples
    for _ in range(4):
        bands.append(np.sqrt(np.mean((level[::2] - level[1::2]) ** 2)))
        level = (level[::2] + level[1::2]) / 2
    steps = np.abs(np.diff(samples)).mean()
    expected = [samples.mean(), samples.std(), samples.min(), samples.max(), steps, *bands]
    found = features_of(samples)
    np.testing.assert_allclose(np.delete(found, 5), expected, rtol=0, atol=0.002 * np.ptp(samples))
    assert abs(found[5] - np.count_nonzero(np.diff(samples > samples.mean()))) <= 2


def test_each_band_answers_to_its_own_octave():
    for band in range(4):
        tone = np.sin(np.arange(256) * 0.8 * np.pi / 2**band)
        assert features_of(tone)[6:].argmax() == band


def test_the_device_makes_the_same_bits(interpreter):
    random, cases = np.random.default_rng(1), []
    for _ in range(120):
        size = int(random.choice([4, 5, 17, 64, 1024]))
        spread, offset = 10.0 ** random.uniform(-44, 37), random.choice([0, 0, 1, -1000, 1e7])
        with np.errstate(over="ignore"):
            floats = (spread * (offset + random.normal(size=size))).astype(np.float32)
        floats[random.random(size) < random.choice([0, 0, 1 / size])] = random.choice(AWKWARD)
        wholes = random.integers(-32768, 32768, size) >> random.integers(16)
        extreme = random.choice(np.array([-3.4e38, 3.4e38], np.float32), size)
        cases += [("f", floats), ("h", wholes), ("f", extreme)][: 2 + (size == 5)]
    lines = [
        " ".join(map(str, [len(values), code, *(values.view("u4") if code == "f" else values)]))
        for code, values in cases
    ]
    command, environment = interpreter.command("-c", FEATURES), interpreter.environment()
    done = subprocess.run(
        command, env=environment, input="\n".join(lines), capture_output=True, text=True
    )
    for (_, values), line in zip(cases, done.stdout.splitlines(), strict=True):
        assert list(map(int, line.split())) == features_of(values).view("u4").tolist(), values


def test_a_window_has_its_commonest_label_and_stays_in_its_recording():
    labels = np.array([0, 1, 1, 0, -1, -1, -1, 1, 2, 2, 2, 2, 2])
    windows = Windows.cut(np.zeros((13, 1), np.float32), 4, 2, np.arange(13) >= 8)
    assert windows.starts.tolist() == [0, 2, 4, 8]
    assert windows.deciding_rows(labels).tolist() == [3, 5, 6, 11]


@pytest.fixture
def recordings(tmp_path):
    random, lines = np.random.default_rng(0), ["take,ax,ay,doing"]
    for take in range(6):
        for doing, size in (("sit", 0.1), ("", 0.5), ("walk", 2)):
            lines += [
                f"t{take},{x:.3f},{y:.3f},{doing}" for x, y in random.normal(9, size, (200, 2))
            ]
    (tmp_path / "raw.csv").write_text("\n".join(lines))


@pytest.mark.usefixtures("recordings")
def test_the_command_line_trains_compares_and_predicts_by_window(smidgen):
    words = ("raw.csv", "--label", "doing", "--window", 40, "--group", "take", "--rounds", 5)
    found = json.loads(smidgen("compare", *words, "--json").out)
    assert found["model_identical"] and not found["mismatched_predictions"]
    assert found["device"]["accuracy"] > 0.9
    smidgen("train", *words, "-o", "m.smg")
    lines = smidgen("predict", "m.smg", "raw.csv").lines
    assert len(lines) == 6 * 29, "the model remembers which column holds the recording"
    assert [line.split(",")[0] for line in (lines[0], lines[28])] == ["sit", "walk"]
    samples = np.random.default_rng(1).normal(9, 2, (100, 2))
    with Board() as board:
        board.put("m.smg", "copy.smg")
        assert board.predict(samples).tolist() == load("m.smg").predict(samples).tolist() == [1] * 4
    assert "no window" in smidgen("train", *words, "--window", 700, "-o", "m.smg", code=2).err


@pytest.mark.usefixtures("recordings")
@pytest.mark.parametrize("method", ["anomaly", "qbad"])
def test_a_detector_on_windows_is_tested_on_later_ones(smidgen, method):
    words = ("raw.csv", "--ignore", "take,doing", "--window", 16, "--method", method)
    found = json.loads(smidgen("compare", *words, "--rounds", 4, "--json").out)
    assert found["model_identical"] and not found["mismatched_predictions"]
    assert "the last 30%" in found["split"]
