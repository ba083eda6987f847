"""Standard errors and the outlier rule, against simulation."""

import numpy as np
import pytest
from scipy.integrate import quad

from analysis.fitting.robust.normal import biweight_efficiency, central_edge, central_variance
from analysis.fitting.robust.options import ROBUST_METHODS
from tests.building import columns_of, design_of
from tests.reference.robust import errors_of, fit_all_terms, leverage_data


def test_the_tuning_constants_have_their_published_efficiencies():
    assert biweight_efficiency(4.685065) == pytest.approx(0.95, abs=1e-6)
    assert biweight_efficiency(1.547645) == pytest.approx(0.287, abs=5e-4)


@pytest.mark.parametrize("share", [0.01, 0.5, 0.995, 1.0])
def test_central_variance_is_the_integral(share):
    integral = quad(lambda e: 2 * e * e * np.exp(-e * e / 2) / np.sqrt(2 * np.pi), 0, central_edge(share))[0]
    assert central_variance(share) == pytest.approx(integral / share)


@pytest.mark.parametrize("method", ROBUST_METHODS)
def test_standard_errors_match_the_spread_and_clean_tables_have_no_outliers(method):
    designs = (design_of(columns_of(*leverage_data(100, 4, seed=seed))) for seed in range(80))
    fits = [fit_all_terms(design, method, subsets=20) for design in designs]
    spread = np.std([fit.coefficients for fit in fits])
    assert np.mean([errors_of(fit) for fit in fits]) == pytest.approx(spread, rel=0.15)
    assert sum(len(fit.outliers) > 0 for fit in fits) <= 3


@pytest.mark.parametrize("method", ["mm", "lts"])
def test_rejected_leverage_points_lend_no_precision(method):
    X, y = leverage_data(2_000, 3, 0.2)
    fit = fit_all_terms(design_of(columns_of(X, y)), method)
    assert errors_of(fit) == pytest.approx(1 / np.sqrt(1_600), rel=0.1)


def test_a_long_clean_table_has_no_outliers():
    assert not len(fit_all_terms(design_of(columns_of(*leverage_data(30_000, 2))), "mm").outliers)
