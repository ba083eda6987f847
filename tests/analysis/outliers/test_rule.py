import numpy as np

from analysis.outliers.deletion_envelopes import deletion_envelope
from analysis.outliers.rule import DeletionCurve, clean_size, find_signal
from tests.reference import outlier_rule as plain


def curve_of(errors, first_step):
    """The curve of a search whose fit is always right."""
    sizes = np.sort(np.abs(errors))
    m = np.arange(first_step, len(errors))
    return DeletionCurve(sizes[m] / np.sqrt(np.cumsum(sizes**2)[m - 1] / m), len(errors), 2)


def test_the_rule_equals_its_plain_statement():
    rng = np.random.default_rng(1)
    signals = 0
    for _ in range(150):
        n = int(rng.integers(16, 130))
        errors = rng.normal(size=n)
        errors[: rng.integers(0, 0.4 * n)] += rng.uniform(2, 8)
        curve = curve_of(errors, int(rng.choice([4, n // 2 + 1])))
        curve.residuals[rng.integers(len(curve.residuals))] *= rng.uniform(1, 1.8)
        r = dict(zip(curve.steps.tolist(), curve.residuals, strict=True))
        signal = find_signal(curve)
        assert signal == plain.signal(r, n, 2)
        if signal:
            signals += 1
            assert clean_size(curve, signal) == plain.clean_size(r, n, 2, signal)
    assert 50 < signals < 150


def test_a_curve_on_the_median_has_no_signal():
    assert find_signal(DeletionCurve(deletion_envelope(0.5, np.arange(51, 100), 100, 2), 100, 2)) is None


def test_a_lone_early_spike_is_not_confirmed_and_leaves_no_trace():
    m = np.arange(301, 600)
    residuals = deletion_envelope(0.5, m, 600, 2)
    residuals[20] = deletion_envelope(0.999995, m[20:21], 600, 2)[0]
    assert find_signal(DeletionCurve(residuals, 600, 2)) is None


def test_a_distant_group_is_counted_in_a_long_search():
    errors = np.random.default_rng(2).normal(size=100_000)
    errors[:10_000] += 12
    curve = curve_of(errors, 50_001)
    assert 89_990 <= clean_size(curve, find_signal(curve)) <= 90_000
