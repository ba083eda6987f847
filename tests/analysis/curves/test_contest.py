import re
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import least_squares

from analysis.curves.contest import fit_named_curves
from analysis.curves.named import CURVES, find_curve
from analysis.work import Work
from tests.analysis.curves.laws import law, noisy, values_of

each_curve = pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)


def fitted(curve, x, y, weights=None, **options):
    (contender,) = fit_named_curves(x, y, weights, Work(1), curves=[curve], **options)
    return contender


@each_curve
def test_it_does_as_well_as_scipy_started_at_the_truth(curve):
    x, y, _ = noisy(curve, noise=0.01)
    names = list(curve.meanings)
    told = least_squares(
        lambda values: law(curve, x, **dict(zip(names, values, strict=True))) - y,
        [curve.meanings[name].typical for name in names],
    )
    contender = fitted(curve, x, y)
    assert contender.determined
    assert contender.sse <= 2 * told.cost * (1 + 1e-5)
    assert contender.sse == pytest.approx(np.sum((y - contender.fitted) ** 2))


@each_curve
def test_units_and_row_order_change_nothing(curve):
    x, y, _ = noisy(curve, seed=1)
    order = np.random.default_rng(0).permutation(len(x))
    plain, other = fitted(curve, x, y), fitted(curve, 3e-5 * x[order], 7e6 * y[order])
    assert other.determined == plain.determined
    np.testing.assert_allclose(other.fitted / 7e6, plain.fitted[order], atol=1e-4 * np.ptp(y))


@each_curve
def test_its_terms_give_the_same_curve_by_linear_least_squares(curve):
    x, y, _ = noisy(curve)
    contender = fitted(curve, x, y)
    terms = contender.terms("dose", digits=12)
    X = np.column_stack([np.ones(len(x))] * terms.constant + [values_of(t, dose=x) for t in terms.texts])
    np.testing.assert_allclose(X @ np.linalg.lstsq(X, y)[0], contender.fitted, atol=1e-7)


def test_a_plateau_that_is_never_approached_is_not_determined():
    x = np.linspace(1, 10, 30)
    y = 2 * x + np.random.default_rng(0).normal(0, 0.5, 30)
    assert not fitted(find_curve("michaelis-menten"), x, y).determined
    assert fitted(find_curve("power"), x, y).determined


def test_curves_that_need_positive_values_or_more_rows_stay_out():
    names = {
        each.curve.name for each in fit_named_curves(np.arange(-1.0, 3), np.arange(4.0) ** 2, None, Work(1))
    }
    assert "growth-baseline" in names
    assert not names & {"power", "gaussian"}


def test_an_axis_of_years_is_counted_from_its_first():
    years = np.arange(1990.0, 2020)
    contender = fitted(find_curve("exponential-decay"), years, 8 * np.exp(-0.5 * (years - 1990)))
    assert contender.terms("year").texts == ("exp(-0.5*(year - 1990))",)
    assert contender.minimum.point == pytest.approx([8, 0.5])


def test_a_refit_without_a_bad_row_is_the_fit_of_the_others():
    curve = find_curve("hill")
    x, y, _ = noisy(curve)
    y[5] += 4
    kept = np.arange(40) != 5
    refitted = fitted(curve, x, y).refit(kept * 1.0, Work(1))
    assert refitted.minimum.point == pytest.approx(fitted(curve, x[kept], y[kept]).minimum.point, rel=1e-3)


@pytest.mark.parametrize("differing", ["Vmax", "Km"])
def test_groups_differ_only_in_the_parameter_that_does(differing):
    curve = find_curve("michaelis-menten")
    x, groups = np.tile(np.linspace(0.25, 10, 200), 2), np.repeat([0, 1], 200)
    y = np.where(groups, law(curve, x), law(curve, x, **{differing: 3}))
    contender = fitted(curve, x, y + np.random.default_rng(0).normal(0, 0.1, 400), groups=groups)
    assert contender.varying == (differing,)
    assert np.abs(contender.fitted - y).max() < 0.05


@each_curve
def test_the_manual_gives_its_formula(curve):
    manual = (Path(__file__).parents[3] / "docs" / "curves.md").read_text("utf-8")
    assert f"| `{curve.name}` | `{re.sub('[{}]', '', curve.text('x', 't'))}` |" in manual
