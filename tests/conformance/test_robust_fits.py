import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from analysis.fitting.robust.options import ROBUST_METHODS
from tests.building import design_of
from tests.reference.robust import errors_of, fit_all_terms, smallest_squares

# The trimmed sums at the raw coefficients of robustbase's ltsReg.
LTS_REG = {
    "hawkins": 0.00310849839364,
    "hbk": 2.95256090325,
    "stars": 0.836892850435,
    "stack_loss": 2.93239124612,
    "ozone": 0.141243947738,
    "forbes": 0.0229638130188,
    "hospitalFS": 0.0130756237096,
    "loyalty": 271541.273738,
    "loyalty_04": 101.812718444,
    "multiple_regression": 2.36219215618,
    "wool": 49185.7290229,
    "wool_log": 0.0278142639817,
}


def design_from(path, **spec):
    table = np.genfromtxt(path, delimiter=",", names=True)
    return design_of({name: table[name] for name in table.dtype.names}, response="y", **spec)


@pytest.fixture
def hard(reference):
    return json.loads((reference / "hard" / "expected.json").read_text())


@pytest.mark.parametrize("name", LTS_REG)
def test_s_and_mm_agree_with_fsda(reference, name):
    design = design_from(reference / "fsda" / "data" / f"{name}.csv")
    recorded = json.loads((reference / "fsda" / f"search_{name}.json").read_text())
    for seed in range(3):
        fit = fit_all_terms(design, "mm", seed)
        assert 0.9999 < fit.scale / recorded["s"]["scale"] < 1 + 1e-9
        assert np.all(np.abs(fit.coefficients - recorded["mm"]["beta"]) < 1e-3 * errors_of(fit))
        # FSDA flags a fixed share of normal errors; ours are the rows that stand out among those.
        flagged = design.rows[np.abs(fit.residuals) > 2.241403 * fit.scale]
        assert flagged.tolist() == recorded["mm"]["outliers"]
        assert set(fit.outliers) <= set(flagged)


@pytest.mark.parametrize("name", LTS_REG)
def test_lts_is_no_worse_than_robustbase(reference, name):
    design = design_from(reference / "fsda" / "data" / f"{name}.csv")
    coverage = (sum(design.X.shape) + 1) // 2
    for seed in range(3):
        coefficients = fit_all_terms(design, "lts", seed).raw_coefficients
        assert smallest_squares(design.X, design.y, coefficients, coverage).sum() < LTS_REG[name] * (1 + 1e-9)


@pytest.mark.parametrize("method", ["mm", "s", "lts", "lms"])
def test_the_textbook_outliers(reference, method):
    def outliers(name):
        return fit_all_terms(
            design_from(reference / "fsda" / "data" / f"{name}.csv"), method
        ).outliers.tolist()

    assert outliers("stars") == [11, 20, 30, 34]
    assert outliers("hbk") == list(range(1, 11))
    assert outliers("forbes") == [12]
    assert len(outliers("hawkins")) == 42


def test_huber_agrees_with_rlm(reference):
    fit = fit_all_terms(design_from(reference / "fsda" / "data" / "stack_loss.csv"), "huber")
    assert_allclose(fit.coefficients, [-41.02649, 0.8293858, 0.9260594, -0.1278463], rtol=1e-5)
    assert_allclose(errors_of(fit), [9.806872, 0.111175, 0.3033934, 0.1288463], rtol=1e-5)


@pytest.mark.parametrize("name", ["rare_dummies", "exact_fit", "ties"])
def test_mm_finds_the_outliers_of_the_hard_cases(reference, hard, name):
    design = design_from(reference / "hard" / f"{name}.csv")
    for seed in range(20):
        assert fit_all_terms(design, "mm", seed).outliers.tolist() == hard[name]["outlier_rows"]


def test_the_objectives_with_ties(reference, hard):
    design = design_from(reference / "hard" / "ties.csv")
    assert fit_all_terms(design, "lts").objective == pytest.approx(hard["ties"]["lts"]["trimmed_rss"])
    assert fit_all_terms(design, "lms").objective == pytest.approx(
        hard["ties"]["lms"]["hth_squared_residual"]
    )


@pytest.mark.parametrize("method", ["mm", "s", "lts", "lms"])
def test_nothing_can_be_trimmed_with_p_near_n(reference, hard, method):
    fit = fit_all_terms(design_from(reference / "hard" / "p_near_n.csv"), method)
    assert_allclose(fit.coefficients, hard["p_near_n"]["ols"]["coefficients"])
    assert_allclose(errors_of(fit), hard["p_near_n"]["ols"]["standard_errors"])


@pytest.mark.parametrize("method", ROBUST_METHODS)
def test_the_ranks_of_the_hard_cases(reference, hard, method):
    for name, terms in ("aliased_columns", ()), ("year_cubic", ("x", "x^2", "x^3")):
        design = design_from(reference / "hard" / f"{name}.csv", terms=terms)
        assert len(fit_all_terms(design, method).covariance_root) == hard[name]["rank"]
