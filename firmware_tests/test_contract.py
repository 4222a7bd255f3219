"""What every classifier promises, for each method and learner."""

from support import accuracy, file_bytes, heap_taken, labelled, without_allocating

import smidgen
from smidgen_shared.plan import ram_used

RAM = 9000
MAKERS = (
    (smidgen.Costing, {"learner": "tree"}),
    (smidgen.Costing, {"learner": "stump"}),
    (smidgen.Costing, {"learner": "bayes"}),
    (smidgen.Costing, {"learner": "tree", "vote": "sign"}),
    (smidgen.Costing, {"learner": "bayes", "vote": "sign"}),
    (smidgen.Bagging, {"learner": "tree"}),
    (smidgen.Bagging, {"learner": "stump"}),
    (smidgen.Bagging, {"learner": "bayes"}),
)
ITEMS = labelled(120)


def models(**options):
    for make, own in MAKERS:
        yield make(3, **dict({"ram": RAM, "rounds": 4}, **dict(own, **options)))


def saved(model):
    model.save("model.smg")
    return file_bytes("model.smg")


def test_they_learn():
    unseen = labelled(60, key=7)
    for model in models():
        assert accuracy(model.fit(ITEMS), unseen) > 0.9, model.job.learner


def test_the_seed_alone_decides_the_bytes():
    def checksums(seed):
        return [saved(model.fit(ITEMS))[140:-4] for model in models(seed=seed)]

    first = checksums(1)
    assert first == checksums(1)
    assert all(one != other for one, other in zip(first, checksums(2)))


def test_fitting_again_starts_afresh():
    other = labelled(40, key=5)
    for model in models():
        once = saved(model.fit(ITEMS))
        assert saved(model.fit(other).fit(ITEMS)) == once


def test_a_loaded_model_answers_and_saves_the_same():
    for model in models():
        data = saved(model.fit(ITEMS))
        for learn in (False, True):
            loaded = smidgen.load("model.smg", learn=learn)
            for row, _, _ in ITEMS[:30]:
                assert loaded.predict(row) == model.predict(row)
                assert loaded.score(row) == model.score(row)
            assert saved(loaded) == data


def test_measured_heap_is_within_the_plan_and_the_budget():
    for make, options in MAKERS:
        for features, classes in ((3, 2), (20, 5)):
            taken, model = heap_taken(lambda: make(features, classes, 20_000, rounds=4, **options))  # noqa: B023
            assert 10_000 < taken <= ram_used(model.job) <= 20_000, (options, taken)
            model = None


def stream(model, items):
    for _ in range(4):
        for row, label, cost in items:
            model.learn(row, label, cost)
            model.predict(row)
            model.score(row)


def test_learning_and_predicting_do_not_allocate():
    for typecode in "fh":
        items = labelled(80, typecode=typecode)
        for model in models(warmup=40, rows_per_round=40, drift=True, input=typecode):
            assert model.state == "warming up"
            assert model.predict(items[0][0]) is None
            without_allocating(stream, model, items)
            assert model.state == "ready"
            assert model.job.trained > model.job.rounds
            assert accuracy(model, items) > 0.8, model.job.learner
            without_allocating(type(model).fit, model, items)
