import mpmath
import numpy as np
import pytest

from analysis.outliers.deletion_envelopes import Standing, deletion_envelope

LEVELS = (0.01, 0.5, 0.99, 0.999, 0.9999, 0.99999)


def test_the_published_value():
    assert deletion_envelope(0.99, np.array([59]), 60, 4)[0] == pytest.approx(4.2836, abs=5e-5)


@pytest.mark.parametrize(("m", "n"), [(12, 21), (20, 21), (150, 200), (999_990, 10**6), (999_999, 10**6)])
@pytest.mark.parametrize("level", [0.01, 0.99999])
def test_an_envelope_leaves_its_share_of_clean_samples_above_it(m, n, level):
    p = 4
    with mpmath.workdps(40):
        a = mpmath.sqrt(2) * mpmath.erfinv(mpmath.mpf(m) / n)
        t = float(deletion_envelope(level, np.array([m]), n, p)[0]) * mpmath.sqrt(
            1 - 2 * n * a * mpmath.npdf(a) / m
        )
        df = mpmath.mpf(m - p)
        chance = 1 - mpmath.betainc(0.5, df / 2, 0, t**2 / (df + t**2), regularized=True)
        below = sum(mpmath.binomial(n, k) * chance**k * (1 - chance) ** (n - k) for k in range(n - m))
        assert float(1 - below) == pytest.approx(1 - level, rel=1e-8)


@pytest.mark.parametrize("n", [9, 60, 10_000, 1_000_000])
@pytest.mark.parametrize("level", LEVELS)
def test_standing_agrees_with_the_envelope_however_near_or_far(n, level):
    m = np.unique(np.r_[np.linspace(n // 2, n - 1, 60).astype(int), n - 4 : n])
    envelope = deletion_envelope(level, m, n, 3)
    for gap in (1e-8, 1e-4, 1e-2, 0.5):
        assert Standing(envelope * (1 + gap), m, n, 3).above(level).all()
        assert not Standing(envelope * (1 - gap), m, n, 3).above(level).any()


def test_zero_is_below_and_infinity_above_every_envelope():
    m = np.array([10, 10, 19, 19])
    assert Standing(np.array([0, np.inf, 0, np.inf]), m, 20, 2).above(0.99).tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(("k", "p"), [(4, 2), (8, 6), (30, 2), (31, 28), (500, 5)])
def test_the_envelope_at_one_step_falls_as_the_sample_doubles(k, p):
    heights = [deletion_envelope(0.999, np.array([k]), size, p)[0] for size in range(k + 4, 2 * k + 1)]
    assert np.all(np.diff(heights) < 0)
