"""How well the detectors behave under their defaults. test_equality ties the device to these."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from smidgen_host.problem import make_job
from smidgen_host.reference.rows import Rows
from smidgen_host.reference.training import fit, learn
from smidgen_host.windows import Windows

both = pytest.mark.parametrize("method", ["anomaly", "qbad"])


def normal(count, seed):
    """Two modes, a pair that moves together, a heavy tail, few values, and a constant."""
    random = np.random.default_rng(seed)
    load = random.normal(size=count) + 6 * (random.random(count) < 0.3)
    columns = [
        1e4 * load,
        1e-4 * (load + 0.3 * random.normal(size=count)),
        random.lognormal(0, 1, count),
        random.integers(0, 4, count),
        np.full(count, 21.5),
    ]
    return np.column_stack(columns).astype(np.float32)


def as_rows(values):
    return Rows(values, np.zeros(len(values), int), np.ones((len(values), 1), np.float32))


def trained(method, values, how=fit, **options):
    return how(make_job(method, values.shape[1], 2, 32768, **options), as_rows(values))


@both
@pytest.mark.parametrize("seed", range(3))
def test_false_alarms_are_as_asked_and_can_be_changed(method, seed):
    model, unseen = trained(method, normal(8000, seed), seed=seed), normal(20_000, 99)
    assert 0.004 <= model.predict(unseen).mean() <= 0.02
    model.set_false_alarms(0.1)
    assert 0.08 <= model.predict(unseen).mean() <= 0.12


@both
def test_wild_or_missing_readings_are_always_flagged_and_blamed(method):
    values = normal(3000, 0)
    model, spans = trained(method, values), np.maximum(np.ptp(values, axis=0), 1e-3)
    for feature, span in enumerate(spans):
        for reading in (values[:, feature].max() + 50 * span, -50 * span, np.nan):
            rows = normal(200, 1)
            rows[:, feature] = reading
            assert model.predict(rows).all()
            assert {blamed[0] for blamed in model.explain(rows)} == {feature}


@both
def test_scales_do_not_matter(method):
    values, unseen = normal(2000, 0), normal(500, 1)
    scales = np.array([2.0**-30, 2.0**30, 1, 2.0**10, 1], np.float32)
    plain, scaled = trained(method, values), trained(method, values * scales)
    assert np.mean(plain.predict(unseen) == scaled.predict(unseen * scales)) > 0.98


@both
def test_a_broken_relation_between_ordinary_values_is_found(method):
    model, unseen, broken = trained(method, normal(5000, 0)), normal(1000, 1), normal(1000, 2)
    broken[:, 1] = np.where(broken[:, 0] > 3e4, 0, 6e-4)
    scores = model.score(np.vstack([unseen, broken]))
    assert roc_auc_score(np.arange(2000) >= 1000, scores) > 0.95
    assert np.mean([blamed[0] in (0, 1) for blamed in model.explain(broken) if blamed]) > 0.9


def test_a_cluster_of_anomalies_in_the_training_rows_does_not_hide_itself():
    values, cluster = normal(5000, 0), normal(600, 1)
    cluster[:, 2] += 25
    values[:100] = cluster[:100]
    scores = trained("anomaly", values).score(np.vstack([normal(500, 2), cluster[100:]]))
    assert roc_auc_score(np.arange(1000) >= 500, scores) > 0.95


@both
def test_overlapping_windows_do_not_fool_the_calibration(method):
    random = np.random.default_rng(0)
    seen, unseen = (
        random.normal(size=(count, 2)).astype(np.float32) for count in (16_000, 200_000)
    )
    job = make_job(method, 2, 2, 32768, window=64, step=4, false_alarms=0.05)
    model = fit(job, as_rows(Windows.cut(seen, 64, 4).features()))
    assert 0.02 < model.predict(Windows.cut(unseen, 64, 64).features()).mean() < 0.12


def shifted(count, seed, by):
    return np.random.default_rng(seed).normal(by, 1, (count, 4)).astype(np.float32)


@both
def test_after_a_lasting_shift_only_the_adapting_detector_calms_down(method):
    stream = np.vstack([shifted(50_000, 0, 0), shifted(120_000, 1, 2)])
    rates = [
        trained(method, stream, learn, drift=drift).predict(shifted(10_000, 2, 2)).mean()
        for drift in (True, False)
    ]
    assert 0.003 < rates[0] < 0.025
    assert rates[1] > 0.2


@pytest.mark.parametrize(("by", "rows"), [(3, 8000), (15, 60_000)])
def test_an_ongoing_fault_is_not_learned_as_normal(by, rows):
    stream = np.vstack([shifted(6000, 0, 0), shifted(rows, 1, by)])
    model = trained("anomaly", stream, learn, drift=True)
    assert model.predict(shifted(1000, 2, by)).mean() > 0.9
    assert model.predict(shifted(5000, 3, 0)).mean() < 0.03
