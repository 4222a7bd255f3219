"""What both detectors promise."""

import sys
from array import array

from support import file_bytes, heap_taken, raises, uniform, unload_library, without_allocating

import smidgen
from smidgen_shared.plan import ram_used

MAKERS = (smidgen.Anomaly, smidgen.QBad)
KEPT = list(sys.modules)


def normal(count, key=1):
    """Two features that move together on very different scales, and one that is constant."""
    rows = []
    for number in range(count):
        load, noise = uniform(key, number), uniform(key + 1, number)
        rows.append(array("f", (1e4 * load, 1e-4 * (load + noise / 4), 7.5)))
    return rows


ROWS = normal(120)


def detectors(**options):
    for make in MAKERS:
        unload_library(KEPT)
        yield make(3, ram=12_000, rounds=5, **options)


def test_wild_and_missing_readings_are_flagged_and_blamed():
    for model in detectors():
        model.fit(ROWS)
        for feature, value in ((0, 5e5), (1, -5e-3), (2, 7.6), (1, "nan"), (0, "inf")):
            row = array("f", (5e3, 6e-5, 7.5))
            assert model.predict(row) == 0
            row[feature] = float(value)
            assert model.predict(row) == 1
            assert model.explain(row) == [feature]


def test_the_threshold_moves_without_retraining_and_is_saved():
    for model in detectors(false_alarms=0.02):
        model.fit(ROWS).save("model.smg")
        few, scores = alarms_and_scores(model)
        for rate in (0, 0.5, -0.01, "1%"):
            with raises(ValueError, "false_alarms"):
                model.set_false_alarms(rate)
        model = None  # to leave a board the room
        model = smidgen.load("model.smg")
        model.set_false_alarms(0.25)
        model.save("model.smg")
        many, same_scores = alarms_and_scores(smidgen.load("model.smg"))
        assert few < 10 < many < 45
        assert same_scores == scores


def alarms_and_scores(model):
    unseen = normal(100, key=5)
    return sum(map(model.predict, unseen)), list(map(model.score, unseen))


def test_fitting_again_starts_afresh():
    for model in detectors():
        model.fit(ROWS).save("once.smg")
        model.fit(normal(40, key=9)).fit(ROWS).save("again.smg")
        assert file_bytes("once.smg") == file_bytes("again.smg")
        model = None  # to leave a board the room for the next


def test_measured_heap_is_within_the_plan():
    for make in MAKERS:
        unload_library(KEPT)
        for features in (3, 20):
            taken, model = heap_taken(lambda: make(features, 17_000, drift=True))  # noqa: B023
            assert 7000 < taken <= ram_used(model.job) <= 17_000, (features, taken)
            model = None


def stream(model, rows):
    for _ in range(4):
        for row in rows:
            model.learn(row)
            model.predict(row)


def test_learning_and_scoring_do_not_allocate():
    for model in detectors(warmup=40, rows_per_round=40, calibration=50, drift=True):
        assert model.predict(ROWS[0]) is None
        without_allocating(stream, model, ROWS)
        assert model.state == "ready"
        assert model.job.trained > model.job.rounds
        without_allocating(type(model).fit, model, ROWS)


def test_a_classifier_is_no_detector():
    with raises(ValueError, "classifier"):
        smidgen.Costing(3, ram=9000, rounds=2).set_false_alarms(0.1)
    with raises(ValueError, "false_alarms"):
        smidgen.Costing(3, false_alarms=0.1)
