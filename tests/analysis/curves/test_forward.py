import numpy as np
import pytest
from scipy.optimize import curve_fit

from analysis.curves.named import find_curve
from analysis.curves.options import CurveOptions
from tests.analysis.curves.laws import noisy, study_of


@pytest.fixture(scope="module")
def followed():
    x, y, _ = noisy(find_curve("michaelis-menten"))
    y[[7, 30]] += 2
    study = study_of({"x": x, "y": y}, CurveOptions(name="michaelis-menten"))
    return x, y, study.get(study.fitting_curve()), study.get(study.following_curve())


def test_the_bad_rows_enter_last_and_the_end_is_the_fit(followed):
    _, _, fit, search = followed
    assert search.entering(39, 40).tolist() == [8, 31]
    assert search.points[-1] == pytest.approx(fit.coefficients, rel=1e-3)
    assert search.aic[0, -1] == pytest.approx(fit.aic)


def test_each_step_is_least_squares_on_its_subset(followed):
    x, y, _, search = followed
    for index, m in enumerate(search.m):
        inside = search.subset(index)
        assert inside.sum() == m
        values, _ = curve_fit(lambda x, V, K: V * x / (K + x), x[inside], y[inside], [5, 1.5])
        assert search.points[index] == pytest.approx(values, rel=1e-3)


def test_a_rivals_aic_is_that_of_its_own_fit_to_the_subset(followed):
    x, y, _, search = followed
    inside = search.subset(index := search.index(38))
    assert len(search.titles) > 3
    for title, aic in zip(search.titles[1:], search.aic[1:, index], strict=True):
        study = study_of({"x": x[inside], "y": y[inside]}, CurveOptions(name=title))
        assert aic == pytest.approx(study.get(study.fitting_curve()).aic, abs=0.01), title


def test_a_long_table_takes_a_bounded_number_of_steps():
    x, y, _ = noisy(find_curve("power"), rows=2_000)
    study = study_of({"x": x, "y": y}, CurveOptions(name="power"))
    m = study.get(study.following_curve()).m
    assert len(m) <= 100
    assert (np.diff(m[-5:]).tolist(), m[-1]) == ([1] * 4, 2_000)
