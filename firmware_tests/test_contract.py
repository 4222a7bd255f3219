"""What every method and learner promises. host/tests/test_equality.py adds the reference."""

import sys
from binascii import crc32

from support import accuracy, file_bytes, heap_taken, labelled, unload_library, without_allocating

import smidgen
from smidgen_shared.plan import learners, ram_used
from smidgen_shared.spec import choices

CASES = [
    (method, learner, "confidence") for method in choices("method") for learner in learners(method)
] + [("costing", "tree", "sign"), ("costing", "bayes", "sign"), ("csq-cu", "tree", "sign")]
DETECTORS = {"anomaly": smidgen.Anomaly, "qbad": smidgen.QBad}
WATCHING = {"calibration": 20, "false_alarms": 0.05, "patience": 0}
KEPT = list(sys.modules)


def make(case, features=3, classes=2, ram=10_000, **options):
    method, options["learner"], options["vote"] = case
    options.update(rounds=4, bins=16 if features < 10 else None)
    if method.startswith("csq"):
        return smidgen.Query(features, classes, ram, method, **options)
    if method in DETECTORS:
        return DETECTORS[method](features, ram + 3000, **dict(options, **WATCHING))
    kind = smidgen.Costing if method == "costing" else smidgen.Bagging
    return kind(features, classes, ram, **options)


def for_every_case(check):
    def test():
        for case in CASES:
            unload_library(KEPT)
            try:
                check(case)
            except Exception:
                print(case)
                raise

    return test


def lessons(case, count=80, **options):
    """What a case learns from: for a detector, class 0 alone."""
    return [item for item in labelled(count, **options) if case[0] not in DETECTORS or not item[1]]


def saved(model):
    """A checksum of its file past the settings, which hold the seed, and before the file's own."""
    model.save("model.smg")
    return crc32(memoryview(file_bytes("model.smg"))[140:-4])


@for_every_case
def test_they_learn(case):
    model, unseen = make(case).fit(lessons(case)), labelled(60, key=7)
    ranked = sorted(unseen, key=lambda item: model.score(item[0]))
    highest = [item[1] for item in ranked[-10:]]
    assert sum(highest) >= 7, highest  # chance would give 3
    assert case[0] in DETECTORS or accuracy(model, unseen) > 0.9


@for_every_case
def test_the_seed_alone_decides_the_bytes(case):
    def checksum(seed):
        return saved(make(case, seed=seed).fit(lessons(case)))

    assert checksum(1) == checksum(1) != checksum(2)


@for_every_case
def test_fitting_again_starts_afresh(case):
    model, items = make(case), lessons(case, 60)
    once = saved(model.fit(items))
    dearer = [(row, label, 100 * cost) for row, label, cost in lessons(case, 30, key=5)]
    assert saved(model.fit(dearer)) != once
    assert saved(model.fit(items)) == once


def test_a_list_gives_the_model_that_any_other_source_does():
    unload_library(KEPT)
    model = smidgen.Costing(3, ram=10_000, rounds=4, sample=40)

    def check(count, scale):
        items = [(row, label, scale * cost) for row, label, cost in labelled(count)]
        assert saved(model.fit(items)) == saved(model.fit(lambda: iter(items)))

    check(80, 1000)
    check(30, 1)  # the guess at the floor is now far too high
    check(80, 1)


def answers(model):
    found = [(model.predict(row), model.score(row)) for row, _, _ in labelled(30)]
    return found, saved(model)


@for_every_case
def test_a_loaded_model_answers_and_saves_the_same(case):
    wanted = answers(make(case).fit(lessons(case)))
    for learn in (False, True):
        assert answers(smidgen.load("model.smg", learn=learn)) == wanted


@for_every_case
def test_measured_heap_is_within_the_plan_and_the_budget(case):
    for features, classes in ((3, 2), (20, 5)):
        taken, model = heap_taken(lambda: make(case, features, classes, 18_000))  # noqa: B023
        assert 5000 < taken <= ram_used(model.job) <= model.job.ram, (taken, ram_used(model.job))
        model = None


def stream(model, items):
    for _ in range(4):
        for row, label, cost in items:
            model.learn(row, label, cost)
            model.predict(row)
            model.score(row)


@for_every_case
def test_learning_and_predicting_do_not_allocate(case):
    for typecode in "fh":
        items = lessons(case, 80, typecode=typecode)
        rows = 50 if case[0] in DETECTORS else 100  # detectors are given fewer items
        model = make(case, warmup=80, rows_per_round=rows, drift=True, input=typecode)
        assert model.state == "warming up"
        assert model.predict(items[0][0]) is None
        without_allocating(stream, model, items * 3)
        assert model.state == "ready"
        assert model.job.trained > model.job.rounds
        assert case[0] in DETECTORS or accuracy(model, items) > 0.8
        without_allocating(type(model).fit, model, items)
        model = items = None
