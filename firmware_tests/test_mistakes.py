"""Bad input gets an error that names the cause, and costs nothing that was learned."""

from array import array

from support import accuracy, labelled, raises

import smidgen

ITEMS = labelled(60)
ROW = ITEMS[0][0]


def small(**options):
    return smidgen.Costing(3, ram=8000, rounds=2, **options)


def test_a_budget_too_small_names_one_that_works():
    needed = 0
    try:
        smidgen.Costing(30, ram=2000)
    except ValueError as error:
        needed = int(str(error).split("at least ")[1].split()[0])
    assert smidgen.Costing(30, ram=needed).job.ram == needed
    with raises(ValueError, "needs at least"):
        smidgen.Costing(30, ram=needed - 1)


def test_settings_past_their_limits():
    for options, word in (
        ({"features": 0}, "features"),
        ({"features": 1025}, "1024"),
        ({"features": 3, "classes": 1}, "classes"),
        ({"features": 3, "classes": 65}, "64"),
        ({"features": 3, "rounds": 0}, "rounds"),
        ({"features": 3, "ram": "32K"}, "ram"),
        ({"features": 3, "bins": 24}, "power of two"),
        ({"features": 3, "learner": "oak"}, "tree"),
        ({"features": 3, "input": "d"}, "input"),
        ({"features": 3, "categorical": (3,)}, "categorical"),
    ):
        with raises(ValueError, word):
            smidgen.Costing(**options)
    with raises(TypeError, "ronds"):
        smidgen.Costing(3, ronds=3)


def test_rows_of_the_wrong_size_or_type():
    model = small().fit(ITEMS)
    wrong = (array("f", (1, 2)), array("f", (1, 2, 3, 4)), array("h", range(6)), [1, 2, 3], None)
    for row in wrong + (bytes(12), array("d", (1, 2, 3)), array("f"), 7):
        for call in (model.predict, model.score, lambda row: model.learn(row, 0)):
            with raises(ValueError, "array('f') of 3 values"):
                call(row)


def test_bad_costs_and_labels():
    model = small()
    for cost in (-1, -1e-3, float("nan"), float("inf"), None, "2"):
        with raises(ValueError, "cost"):
            model.learn(ROW, 1, cost)
    for label in (-1, 2, 1 << 32, None, "fault", 0.5):
        with raises(ValueError, "label"):
            model.learn(ROW, label)
    model.learn(ROW, True, -0.0)


def test_bad_sources_leave_the_model_as_it_was():
    model = small().fit(ITEMS)
    scores = [model.score(item[0]) for item in ITEMS]
    for source, words in (
        ([], "no rows"),
        ([item for item in ITEMS if item[1]], "two classes"),
        ([(row, label, label) for row, label, _ in ITEMS], "two classes"),
        (ITEMS + [(ROW, 1, -2)], "cost"),
        ([(ROW,)], "(row, label)"),
        ((item for item in ITEMS), "read again"),
    ):
        with raises(ValueError, words):
            model.fit(source)
        assert [model.score(item[0]) for item in ITEMS] == scores, words


def test_a_source_may_be_a_function_and_may_omit_costs():
    model = small().fit(lambda: (item[:2] for item in ITEMS))
    assert accuracy(model, ITEMS) > 0.9


def test_an_untrained_model_is_not_saved():
    with raises(ValueError, "warming up"):
        small().save("model.smg")


def test_nothing_overwrites_a_frozen_model():
    model = small(drift=True, rows_per_round=20).fit(ITEMS)
    frozen, flipped = model.frozen(), [(row, 1 - label) for row, label, _ in ITEMS]
    with raises(ValueError, "frozen"):
        model.fit(flipped)
    for row, label in flipped:
        model.learn(row, label)
    assert accuracy(frozen, ITEMS) > 0.9
    assert not frozen.learning and not model.learning


def test_a_function_that_returns_one_generator_costs_no_model():
    model, once = small().fit(ITEMS), (item for item in ITEMS)
    with raises(ValueError, "read again"):
        model.fit(lambda: once)
    assert accuracy(model, ITEMS) > 0.9


def test_a_log_refuses_a_bad_cost_and_its_rows_can_be_kept():
    with smidgen.Log("rows.log", 3, costs=True) as log:
        for cost in (-1, float("nan"), float("inf")):
            with raises(ValueError, "a cost must"):
                log.append(ROW, 1, cost)
        for row, label, cost in ITEMS[:5]:
            log.append(row, float(label), cost)
        assert [list(item[0]) for item in list(log)] == [list(item[0]) for item in ITEMS[:5]]


def test_a_monitor_needs_its_folder():
    with raises(ValueError, "no folder absent"):
        smidgen.Monitor("absent/model.smg", 3)


def test_a_window_names_what_it_cannot_learn_from():
    model = smidgen.Costing(3, ram=12_000, rounds=2, window=8)
    with raises(ValueError, "labels alone"):
        model.learn(ROW, None, print)
    with raises(ValueError, "a label must"):
        model.learn(ROW, ROW)
    with raises(ValueError, "no whole"):
        model.fit(ITEMS[:7])
