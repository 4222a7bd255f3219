"""The forms in which a board takes costs: matrices, costs of actions, and costs on request."""

from array import array
from binascii import crc32

from support import file_bytes, labelled, raises, without_allocating

import smidgen

NAN = float("nan")
ITEMS = labelled(100)
ROW = ITEMS[0][0]


def query(classes=2, **options):
    return smidgen.Query(3, classes, 9000, rounds=3, **options)


def members(model):
    return crc32(memoryview(model.memory["TREE"])[: model.ensemble.used])


def test_each_form_of_the_same_costs_gives_the_same_trees():
    wanted = members(query().fit(ITEMS))
    vectors = [(row, array("f", (cost, 0) if label else (0, cost))) for row, label, cost in ITEMS]
    assert members(query().fit(vectors)) == wanted
    assert members(query().fit([(row, list(costs)) for row, costs in vectors])) == wanted
    matrix = query(costs=((0, 1), (3, 0)))
    assert members(matrix.fit([item[:2] for item in ITEMS])) == wanted


def test_a_cost_is_asked_for_only_when_its_row_is_accepted():
    asked = [0]

    def ask(row, action):
        asked[0] += 1
        return 0 if action == (row[1] > 500) else 5

    model = query(sample=60, warmup=100, rows_per_round=2000)
    number = 0
    while model.learning:
        model.learn(ITEMS[number % 100][0], number // 100 % 2, ask)
        number += 1
    assert 3 * 60 <= asked[0] < number // 5, (asked, number)
    assert sum(model.predict(row) == label for row, label, _ in ITEMS) > 90


def take_actions(model, items):
    for turn in range(4):
        for row, label, cost in items:
            model.learn_action(row, turn % 2, 0 if turn % 2 == label else cost)
            model.learn_action(row, 1 - turn % 2, cost if turn % 2 == label else 0)


def learn_labels(model, items):
    for _ in range(5):
        for row, label, _ in items:
            model.learn(row, label)


def test_learning_from_actions_or_a_matrix_does_not_allocate():
    model = query(warmup=100, rows_per_round=200)
    without_allocating(take_actions, model, ITEMS)
    assert sum(model.predict(row) == label for row, label, _ in ITEMS) > 90
    # Answer 2 is never the label, but it is the cheapest for class 1.
    costs = ((0, 4, 4), (9, 8, 0), (1, 1, 0))
    for make in (smidgen.Query, smidgen.Costing):
        model = None
        model = make(3, 3, 9000, rounds=3, costs=costs, warmup=100, rows_per_round=100)
        without_allocating(learn_labels, model, ITEMS)
        assert sum(model.predict(row) == 2 * label for row, label, _ in ITEMS) > 90


def test_learning_goes_on_after_loading_in_the_same_unit():
    model = query(warmup=100, rows_per_round=100)
    dearer = [(row, label, 8 * cost) for row, label, cost in ITEMS]
    for item in ITEMS + ITEMS:
        model.learn(*item)
    model.save("model.smg")
    found = []
    for learner in (model, smidgen.load("model.smg", learn=True)):
        for item in dearer:
            learner.learn(*item)
        learner.save("next.smg")
        found.append(file_bytes("next.smg"))
    assert model.job.trained == 2 and found[0] == found[1]


def test_mistakes():
    model = query()
    for label, cost, text in (
        (2, 1, "label must be from 0 to 1"),
        (0, -1, "zero or more"),
        (0, NAN, "zero or more"),
        (0, None, "finite number"),
        (0, float("inf"), "finite"),
        (None, 1, "array('f') of 2 costs"),
        ([1, 2, 3], 1, "array('f') of 2 costs"),
        (array("h", (1, 2)), 1, "array('f') of 2 costs"),
        ([NAN, NAN], 1, "not all NaN"),
    ):
        with raises(ValueError, text):
            model.learn(ROW, label, cost)
    for make in (smidgen.Query, smidgen.Costing):
        for costs in (((0, 1),), ((0, 1), (1, "x")), 5, ((0, -1), (1, 0)), ((0, NAN), (1, 0))):
            with raises(ValueError, "costs must"):
                make(3, costs=costs)
        with raises(ValueError, "no cost of their own"):
            make(3, ram=9000, rounds=3, costs=((0, 1), (1, 0))).learn(ROW, 0, 5)
    with raises(ValueError, "takes the learners"):
        query(learner="svm")
    with raises(ValueError, "method must be"):
        query(method="costing")
