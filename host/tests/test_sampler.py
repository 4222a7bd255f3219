"""The sampler against the statistics that it claims. test_equality ties the device to it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from smidgen_host.reference import fixed, reservoir
from smidgen_host.reference.rows import to_keys, to_values
from smidgen_shared.gauss import margin_weight, tail_weight

ROUNDS = 1500
quick = settings(max_examples=60, derandomize=True, deadline=None)


def keys():
    return (fixed.subkey(12345, round_) for round_ in range(ROUNDS))


def test_draws_are_uniform_and_independent_between_rows_and_rounds():
    first, second = (fixed.draw(key, np.arange(100_000)) / 2**30 for key in list(keys())[:2])
    assert stats.kstest(first, "uniform").pvalue > 0.001
    for other in (second[1:], first[:-1]):
        table = np.histogram2d(first[1:], other, 16)[0]
        assert stats.chi2_contingency(table).pvalue > 0.001


def test_a_row_is_kept_in_proportion_to_its_cost():
    prices = np.array([0, 0.5, 1, 3, 10], np.float32)
    costs = np.tile(prices, 2000)
    kept = np.zeros(len(prices))
    for key in keys():
        sample, _ = reservoir.thin(reservoir.select(key, fixed.log_cost(costs), 41), 40)
        assert len(set(sample.numbers)) == 40
        kept += np.bincount(sample.numbers % len(prices), minlength=len(prices))
    assert kept[0] == 0
    expected = prices[1:].astype(float) / prices.sum() * kept.sum()
    assert stats.chisquare(kept[1:], expected).pvalue > 0.001


def test_a_fixed_z_is_the_papers_rejection_rule():
    costs = np.tile(np.array([1, 4, 20], np.float32), 100)
    z = int(fixed.log_cost(np.array([20], np.float32))[0])
    kept = np.zeros(3)
    for key in keys():
        sample, _ = reservoir.thin(reservoir.select(key, fixed.log_cost(costs), 300, z), 299, z)
        kept += np.bincount(sample.numbers % 3, minlength=3)
    np.testing.assert_allclose(kept / (100 * ROUNDS), [0.05, 0.2, 1], rtol=0.03)


@pytest.mark.parametrize("rows", [90, 3000])
def test_the_weighted_sample_is_unbiased_although_heavy_rows_are_always_kept(rows):
    random = np.random.default_rng(0)
    costs = random.lognormal(0, 2, rows).astype(np.float32)
    marked = costs > np.quantile(costs, 0.98)
    weighted, unweighted = [], []
    for key in keys():
        sample, z = reservoir.thin(reservoir.select(key, fixed.log_cost(costs), 101), 100)
        weights = reservoir.weigh(sample.weights, z)
        weighted.append(weights[marked[sample.numbers]].sum() / weights.sum())
        unweighted.append(marked[sample.numbers].mean())
    truth = costs[marked].sum() / costs.sum()
    assert np.mean(weighted) == pytest.approx(truth, abs=0.01)
    assert np.mean(unweighted) < truth - 0.03


@quick
@given(st.integers(0, 2**30 - 1), st.integers(1, 5000), st.integers(1, 300))
def test_selecting_in_batches_equals_sorting_everything(key, rows, capacity):
    random = np.random.default_rng(key)
    costs = 10 ** random.uniform(-3, 6, rows) * (random.random(rows) > 0.2)
    weights = fixed.log_cost(costs)
    priorities = reservoir.priorities(fixed.draw(key, np.arange(rows)), weights)
    best = sorted(np.flatnonzero(costs), key=lambda row: (-priorities[row], row))[:capacity]
    kept = reservoir.select(key, weights, capacity)
    assert kept.numbers.tolist() == best
    assert reservoir.weigh(kept.weights, 0).sum() < reservoir.TOTAL_WEIGHT


def test_logarithms_and_powers_match_floating_point():
    values = np.unique(np.geomspace(1, 2**30 - 1, 5000).astype(int))
    np.testing.assert_allclose(fixed.log2(values) / 4096, np.log2(values), atol=0.001)
    drops = np.arange(0, 70_000, 7)
    np.testing.assert_allclose(fixed.exp2(drops), 32768 * 2.0 ** (-drops / 4096), 2e-4, 1.01)


def test_gaussian_tails_match_scipy():
    def probability(weight):
        return 2 ** ((weight - fixed.UNIT_WEIGHT) / 4096)

    for z in range(0, 2048, 3):
        assert probability(tail_weight(z)) == pytest.approx(stats.norm.sf(z / 256), rel=0.01)
    for members in (1, 2, 7, 40, 63):
        for margin in range(members + 1):
            gauss = stats.norm.sf((members + margin) / 2, members / 2, np.sqrt(members) / 2)
            assert probability(margin_weight(margin, members)) == pytest.approx(gauss, rel=0.05)
    assert margin_weight(1024, 1024) > 0, "an underflow would leave the reservoir empty"


@quick
@given(st.lists(st.floats(width=32, allow_nan=False), min_size=2, max_size=2))
def test_keys_compare_as_their_floats_do(pair):
    values = np.array(pair, np.float32)
    first, second = to_keys(values)
    assert (first < second, first == second) == (values[0] < values[1], values[0] == values[1])
    np.testing.assert_array_equal(to_values(to_keys(values)), values)
