"""Windows, smoothing, the log and the monitor."""

import os
from array import array

from support import file_bytes, heap_taken, raises, uniform, without_allocating

import smidgen
from smidgen_shared.plan import ram_used

SMALL = {"ram": 14_000, "rounds": 3, "window": 8, "step": 4, "input": "int16"}
LIVE = dict(SMALL, warmup=20, rows_per_round=20)


def shaking(count, label):
    size = (20, 900)[label]
    return [(array("h", (int(size * uniform(label, n)), n % 3)), label) for n in range(count)]


CALM, ROUGH = shaking(60, 0), shaking(60, 1)


def answers(model, items):
    model.gap()
    return [model.predict(item[0]) for item in items]


def test_predict_answers_once_a_window_and_none_spans_a_gap():
    model = smidgen.Bagging(2, **SMALL).fit(CALM + [None] + ROUGH)
    assert answers(model, ROUGH[:13]) == [None] * 7 + [1, None, None, None, 1, None]
    assert answers(model, CALM[:8]) == [None] * 7 + [0]
    model.save("model.smg")
    assert answers(smidgen.load("model.smg"), ROUGH) == answers(model, ROUGH)
    with raises(ValueError, "array('h') of 2 values"):
        model.predict(array("f", (0, 0)))


def learn_only(model, items):
    for _ in range(6):
        for sample, label in items:
            model.learn(sample, label, 2)


def learn_and_ask(model, items):
    for _ in range(6):
        for sample, label in items:
            model.predict(sample)
            model.learn(sample, label, 2)
            model.score(sample)


def test_asking_about_a_sample_does_not_take_it_twice_or_allocate():
    steady = [CALM[0]] * 9  # equal samples in a row are still separate samples
    for name, stream in (("a.smg", learn_only), ("b.smg", learn_and_ask)):
        model = smidgen.Costing(2, drift=True, **LIVE)
        without_allocating(stream, model, CALM + steady + ROUGH)
        model.save(name)
    assert file_bytes("a.smg") == file_bytes("b.smg")


def test_the_window_is_within_the_budget():
    taken, model = heap_taken(lambda: smidgen.Anomaly(3, 24_000, window=256))
    assert 256 * 3 * 4 < taken <= ram_used(model.job) <= 24_000, taken


def test_smoothing_needs_k_of_the_last_n():
    smoother = smidgen.Smoother(2, 3)
    given = (1, 0, 0, 1, None, 1, None, 0, 0)
    assert [int(smoother.update(answer)) for answer in given] == [0, 0, 0, 0, 0, 1, 1, 1, 0]
    with raises(ValueError, "k <= n"):
        smidgen.Smoother(4, 3)


def append_all(log, items):
    for sample, label in items:
        log.append(sample, label)


def test_a_log_trains_like_its_rows_and_survives_a_torn_end():
    with smidgen.Log("rows.log", 2, "int16") as log:
        append_all(log, CALM[:1])
        without_allocating(append_all, log, CALM[1:])
    with open("rows.log", "ab") as file:
        file.write(b"\x01\x07")
    assert sum(1 for _ in smidgen.Log("rows.log")) == 60
    with smidgen.Log("rows.log", 2, "int16") as log:
        append_all(log, ROUGH)
    smidgen.Bagging(2, **SMALL).fit(log).save("a.smg")
    smidgen.Bagging(2, **SMALL).fit(CALM + [None] + ROUGH).save("b.smg")
    assert file_bytes("a.smg") == file_bytes("b.smg")


def test_a_log_refuses_what_it_cannot_keep():
    log = smidgen.Log("rows.log", 2, "int16")
    with raises(ValueError, "another kind"):
        smidgen.Log("rows.log", 3, "int16")
    with raises(ValueError, "costs=True"):
        log.append(CALM[0][0], 1, 5)
    with raises(ValueError, "2 values"):
        log.append(array("h", (1, 2, 3)))
    with open("notes.txt", "w") as file:
        file.write("my own file")
    with raises(ValueError, "not a Smidgen log"):
        smidgen.Log("notes.txt", 2)
    assert file_bytes("notes.txt") == b"my own file"


def test_the_monitor_learns_saves_and_comes_back_ready():
    options = dict(LIVE, calibration=30)
    monitor = smidgen.Monitor("pump.smg", 2, **options)
    assert not any(monitor.update(sample) for sample, _ in CALM * 7)
    assert monitor.state == "warming up" and not os.listdir()
    assert not any(monitor.update(sample) for sample, _ in CALM * 2)
    monitor = smidgen.Monitor("pump.smg", 2, **options)
    assert monitor.state == "ready"
    assert [monitor.update(sample) for sample, _ in ROUGH].index(True) == 15
    monitor = None
    with raises(ValueError, "other settings"):
        smidgen.Monitor("pump.smg", 3, **options)


def test_learning_resumes_from_a_saved_model_even_after_years():
    def stream(model, times):
        for _ in range(times):
            for at in range(20):
                model.learn(*(CALM, ROUGH)[at % 2][at])

    options = {"ram": 9000, "rounds": 3, "input": "h", "warmup": 20, "rows_per_round": 20}
    whole, part = smidgen.Costing(2, drift=True, **options), smidgen.Costing(2, **options)
    stream(whole, 6)
    stream(part, 3)
    part.save("part.smg")
    part = smidgen.load("part.smg", drift=True)
    stream(part, 3)
    whole.save("whole.smg")
    part.save("part.smg")
    assert file_bytes("whole.smg") == file_bytes("part.smg")
    part.job.trained = (1 << 30) - 3
    stream(part, 4)
    assert 3 <= part.job.trained < 9 and part.predict(ROUGH[5][0]) == 1
