"""The default fit against statsmodels. Our time includes building the design from the table."""

import importlib.util

import numpy as np

from analysis.fitting.fit import fit_model
from analysis.fitting.inference import coefficient_tests, term_tests
from analysis.fitting.options import FitOptions
from analysis.model.building import build_design
from analysis.work import Work
from tests.benchmarks.timing import Comparison, best_time
from tests.building import columns_of, project_of

ROWS, PREDICTORS = 1_000_000, 10


def _ours(project):
    design = build_design(project.table, project.model, Work())
    fit = fit_model(design, design.full_model, FitOptions(), project.seed, Work())
    coefficient_tests(fit)
    term_tests(fit)
    return fit.coefficients, fit.standard_errors


def run():
    if not importlib.util.find_spec("statsmodels"):
        print("Skipped: statsmodels is not installed.")
        return
    from statsmodels.api import OLS

    random = np.random.default_rng()
    X = random.normal(size=(ROWS, PREDICTORS))
    y = 1 + X.sum(axis=1) + random.normal(size=ROWS)
    project, with_constant = project_of(columns_of(X, y)), np.column_stack([np.ones(ROWS), X])

    def theirs():
        result = OLS(y, with_constant).fit()
        return result.params, result.bse

    np.testing.assert_allclose(_ours(project), theirs(), rtol=1e-10)
    work = f"Default fit, n = {ROWS:,}, p = {PREDICTORS}"
    yield Comparison(work, "statsmodels OLS", best_time(lambda: _ours(project)), best_time(theirs), 1)
