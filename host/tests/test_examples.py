"""The examples, on 32-bit MicroPython in an ESP32's heap, against their simulated sensors."""

from dataclasses import replace

import pytest

from smidgen_host import load
from smidgen_host.demos.sensor import run_example
from smidgen_host.model_file import encode


@pytest.fixture
def run(i386, tmp_path):
    return lambda name: run_example(name, replace(i386, heap=110_000), tmp_path).splitlines()


def test_the_monitor_alerts_on_the_fault_alone_and_keeps_its_model(run, tmp_path):
    first = run("vibration")
    model = (tmp_path / "normal.smg").read_bytes()
    for lines in (first, run("vibration")):
        _, sample, word = lines[-1].split()
        assert word == "ALERT" and 120_000 < int(sample) < 120_300
        assert len(lines) <= 3, "at most one false alert"
    assert (tmp_path / "normal.smg").read_bytes() == model


def test_activities_are_recognised_and_the_host_reads_the_log(run, smidgen):
    lines = run("activity")
    for first, activity in ((2, "running"), (22, "walking"), (42, "resting")):
        assert set(lines[first : first + 15]) == {activity}
    settings = ("--method", "bagging", "--window", 64, "--input", "int16", "--ram", 24_000)
    smidgen("train", "activities.log", "--label", "label", *settings, "-o", "host.smg")
    assert encode(load("host.smg")) == encode(load("activities.smg"))


def test_the_labelled_stream_saves_money(run):
    _, spent, _, _, instead_of = run("inspection")[0].split()
    assert int(spent) < int(instead_of) / 3


def test_the_demo_shows_the_monitor(smidgen):
    assert smidgen("demo", "sensor").out.count("ALERT\n") >= 2
