"""A quick part of the benchmark's simulation."""

import numpy as np
import pytest

from tests.benchmarks import simulation


def test_the_true_model_is_chosen_about_as_often_as_by_bic_told_the_bad_rows():
    rng = np.random.default_rng(1)
    results = [simulation.choices(rng, *case) for case in simulation.CASES.values() for _ in range(6)]
    found, given, told, _ = np.mean(results, axis=0)
    assert found >= simulation.LEAST_RATIOS[0] * told
    assert given >= simulation.LEAST_RATIOS[1] * told


def test_clean_tables_seldom_get_an_outlier():
    rng = np.random.default_rng(2)
    tables = [table for table in simulation.TABLES.values() if table[0] <= 200]
    alarms = [simulation.flags(rng, table, 0)[0] for table in tables for _ in range(15)]
    assert np.mean(alarms) <= simulation.MOST_FALSE_ALARMS


@pytest.mark.parametrize("name", simulation.SHAPES)
def test_skew_tails_spread_and_curves_are_told_from_bad_rows(name):
    rng = np.random.default_rng(3)
    right, found, lost = np.mean(
        [simulation.shaped(rng, simulation.SHAPES[name], 0.05) for _ in range(10)], axis=0
    )
    assert (right >= 0.7, found >= 0.85, lost <= 3) == (True, True, True), (right, found, lost)


def test_noise_gets_no_term():
    rng = np.random.default_rng(4)
    empty = [
        simulation.gets_no_term(rng, noise, 60, 5) for noise in simulation.NOISES.values() for _ in range(20)
    ]
    assert np.mean(empty) >= simulation.LEAST_EMPTY
