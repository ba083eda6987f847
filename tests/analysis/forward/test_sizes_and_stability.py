import numpy as np
import pytest
from scipy import stats

from analysis.forward.cp_curves import follow_model
from analysis.forward.monitor import monitor
from analysis.forward.options import ForwardOptions
from analysis.forward.sizes import around_size, sweep
from analysis.forward.stability import stability
from analysis.work import Work, final
from tests.building import columns_of, design_of


@pytest.fixture(scope="module")
def design():
    rng = np.random.default_rng(3)
    X = rng.normal(size=(60, 5))
    y = X[:, 0] + X[:, 1] + rng.normal(size=60)
    X[:2, 4], y[:2] = 6, y[:2] + 7
    return design_of(columns_of(X, y))


def test_a_candle_sums_up_the_trajectory_that_it_opens(design):
    summaries = final(sweep(design, ForwardOptions(), 1, Work()))
    assert [summary.search.size for summary in summaries] == [2, 3, 4, 5]
    for summary in summaries:
        p = summary.search.size
        assert summary.band == pytest.approx((6 - p) * stats.f.ppf([0.025, 0.975], 6 - p, 54) + 2 * p - 6)
        for candle in summary.candles:
            trajectory = follow_model(design, candle.model, ForwardOptions(), 1, Work())
            cp = dict(zip(trajectory.m.tolist(), trajectory.cp, strict=True))
            wick = [cp[m] for m in range(48, 58)]
            expected = (min(wick), max(wick), np.mean(wick), np.median(wick), cp[60])
            assert (candle.low, candle.high, candle.mean, candle.median, candle.final) == pytest.approx(
                expected
            )
            assert candle.star_steps.tolist() == [m for m in (58, 59) if not min(wick) <= cp[m] <= max(wick)]
    assert any(len(candle.star_steps) for summary in summaries for candle in summary.candles)


def test_an_automatic_size_stops_short_of_the_full_model(design):
    assert [around_size(design, ForwardOptions(), size, Work()).sizes for size in (3, 6)] == [(3,), (5,)]
    assert around_size(design, ForwardOptions(sizes=(2,)), 4, Work()).sizes == (2,)


def test_stability_counts_ten_separate_searches(design):
    options = ForwardOptions(sizes=(4,), subsamples=1, final_steps=45, keep=1)
    expected = {}
    for seed in range(5, 15):
        found = final(monitor(design, options, seed, Work())).searches[0]
        for index in found.shortlist:
            expected[found.models[index]] = expected.get(found.models[index], 0) + 1
    result = final(stability(design, options, None, 5, Work()))
    assert result.times_listed == expected
    assert "different shortlists" in result.summary
    assert [marks.count("●") for marks in result.sheet().fields[-1].values] == sorted(expected.values())[::-1]


def test_a_row_that_leaves_is_known_by_its_last_entry(design):
    path = follow_model(design, (2, 4), ForwardOptions(), 1, Work()).path
    assert len(path.leaving)
    steps = range(path.start_size, 61)
    expected = [max((m + 1 for m in steps if not path.subset(m)[row]), default=steps[0]) for row in range(60)]
    assert path.last_entries().tolist() == expected
