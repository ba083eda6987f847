"""The named curves in the recommendation, and the one curve that every result then shows."""

import shlex
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import curve_fit
from scipy.stats import t as student

from analysis.commands.repeating import CURVE, command_line, project_for
from analysis.curves.named import CURVES
from analysis.data.options import ReadOptions
from analysis.export.curve import equation_of
from analysis.export.formats import FORMATS
from analysis.fitting.options import FitOptions
from analysis.fitting.prediction import predict
from analysis.model.spec import with_defaults
from analysis.project.opening import open_source
from analysis.recommendation.sheets import set_aside_sheet
from analysis.recommendation.verdict import verdict_on
from analysis.step import KeptResults
from analysis.study import Study
from analysis.work import Work
from tests import programs
from tests.analysis.curves.laws import found_study, recommended
from tests.benchmarks.curve_simulation import TARGET, geometric_mean, trial
from tests.benchmarks.honesty import curve_intervals
from tests.building import table_of, write_csv

X = np.linspace(0.2, 10, 48)
ARM = ["a", "b"] * 24
IS_B = np.arange(48) % 2


def noise(sd, seed=0, n=48):
    return np.random.default_rng(seed).normal(0, sd, n)


def saturation(x, vmax=5.0, km=1.5):
    return vmax * x / (km + x)


def name_of(found):
    return found.curve and found.curve.options.name


SPOILT = saturation(X) + noise(0.08) + 2.0 * np.isin(np.arange(48), (6, 30))
FANNING = 100 * np.exp(-0.5 * X + noise(0.06)) * np.where(np.arange(48) == 9, 3, 1)


@pytest.mark.parametrize("bad", [0, 3])
def test_the_answer_is_nearly_as_close_as_a_fit_that_is_told_the_law(bad):
    random = np.random.default_rng(0)
    assert geometric_mean([trial(curve, bad, random)[0] for curve in CURVES * 2]) < TARGET


@pytest.mark.parametrize(("level", "slope"), [(5, 0), (3, 1), (0, 1), (10, 0.2)])
def test_noise_and_straight_lines_seldom_get_a_curve(level, slope):
    found = [recommended(x=X, y=level + slope * X + noise(0.4, seed)) for seed in range(20)]
    assert sum(bool(each.curve) for each in found) <= (slope > 0)


@pytest.mark.parametrize(("y", "terms"), [((X - 4) ** 2, ("x", "x^2")), (2 + 6 * np.log(X), ("log(x)",))])
def test_a_parabola_and_a_logarithm_stay_themselves(y, terms):
    found = recommended(x=X, y=y + noise(0.4))
    assert (found.curve, found.design.texts(found.model)) == (None, terms)


def test_the_fit_is_nonlinear_least_squares_without_the_bad_rows():
    found, kept = recommended(x=X, y=SPOILT), ~np.isin(np.arange(48), (6, 30))
    assert (name_of(found), found.outliers.tolist()) == ("michaelis-menten", [7, 31])
    values, covariance = curve_fit(saturation, X[kept], SPOILT[kept], [5, 1])
    assert found.fit.coefficients == pytest.approx(values, rel=1e-5)
    assert found.fit.standard_errors == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-4)
    assert found.all_rows_fit.coefficients == pytest.approx(curve_fit(saturation, X, SPOILT)[0], rel=1e-4)
    columns = {field.heading: field.values for field in set_aside_sheet(found).fields}
    assert columns["Predicted"] == pytest.approx(saturation(X[~kept], *values), rel=1e-5)


def test_it_extrapolates_freely_and_says_so():
    fit = recommended(x=X, y=SPOILT).fit
    predictions = predict(fit, table_of({"x": [500.0]}))
    assert predictions.estimates.values == pytest.approx(saturation(500, *fit.coefficients))
    assert predictions.remarks == ["x is above the data"]


@pytest.mark.parametrize("groups", [ARM, 1 + 2.5 * IS_B])
def test_groups_have_their_own_values_of_only_the_parameter_that_differs(groups):
    found = recommended(x=X, arm=groups, y=saturation(X, km=1 + 2 * IS_B) + noise(0.08))
    assert (found.curve.options.group, found.curve.options.shared) == ("arm", ("Vmax",))
    assert "with its own Km for each arm" in str(verdict_on(found))


def test_columns_that_do_not_matter_neither_hide_the_curve_nor_cost_it_rows():
    other = np.where(np.arange(48) % 9, noise(1, 5), np.nan)
    found = recommended(x=X, arm=ARM, other=other, y=saturation(X) + noise(0.08))
    assert (name_of(found), found.curve.options.group, found.fit.design.n) == ("michaelis-menten", None, 48)


def test_errors_in_proportion_over_several_decades_keep_the_law():
    found = recommended(x=X, y=(100 * np.exp(-2 * X) + 10 * np.exp(-0.5 * X)) * np.exp(noise(0.05)))
    assert (name_of(found), len(found.outliers)) == ("two-exponentials", 0)
    np.testing.assert_allclose(found.fit.coefficients, [100, 2, 10, 0.5], rtol=0.12)
    low, high = predict(found.fit, table_of({"x": [0.5, 9.0]})).estimates.prediction
    np.testing.assert_allclose(high / low, np.exp(4 * 0.05), rtol=0.08)


def test_a_step_has_no_steepness_to_determine_so_no_sigmoid_wins():
    assert name_of(recommended(x=X, y=3.0 * (X > 5) + noise(0.05))) not in ("sigmoid", "logistic")


def test_rivals_that_fit_alike_are_named():
    found = recommended(x=X, y=5 / (1 + np.exp(-1.1 * (X - 5))) + noise(0.4))
    verdict = str(verdict_on(found))
    assert f"“{found.curve.rivals[0].title}”" in verdict
    assert verdict.endswith("about as well: a good fit is no proof of a mechanism.")


def test_a_rival_that_fits_more_closely_is_not_said_to_fit_as_well():
    study = found_study({"x": X, "y": 0.45 + saturation(X) + noise(0.15, 7)})
    found, search = study.get(study.recommending()), study.get(study.following_curve())
    leads = dict(zip(search.titles, search.aic[0, -1] - search.aic[:, -1], strict=True))
    closest = max(leads, key=leads.get)
    assert f"“{closest}”" in (verdict := str(verdict_on(found)))
    assert "more closely" in verdict and f" {leads[closest]:.0f} in AIC" in verdict


def test_the_band_allows_for_the_choice_of_curve():
    ours, ordinary = curve_intervals(56, 3, 40, 0.03)
    assert min(ours.values, ours.new_rows) > 0.93 and ours.beyond > ordinary.beyond + 0.05


def test_a_curve_that_the_rows_contradict_is_called_an_approximation():
    x = np.linspace(0, 10, 300)
    found = recommended(x=x, y=np.sin(4 * x) + 0.03 * (x - 5) ** 2 + noise(0.1, n=300))
    assert name_of(found) == "sinusoid"
    assert "approximation" in str(verdict_on(found))


@pytest.mark.parametrize("y", [SPOILT, FANNING])
def test_units_and_row_order_change_nothing(y):
    order = np.random.default_rng(1).permutation(48)
    plain, other = recommended(x=X, y=y), recommended(x=3e-4 * X[order], y=7e5 * y[order])
    assert name_of(other) == name_of(plain) is not None
    assert sorted(order[other.outliers - 1] + 1) == plain.outliers.tolist()
    assert other.fit.coefficients[0] == pytest.approx(7e5 * plain.fit.coefficients[0], rel=1e-4)


def test_bad_rows_outside_the_sample_are_found():
    x = np.random.default_rng(0).uniform(0, 10, 7_000)
    found = recommended(x=x, y=saturation(x) + noise(0.1, 1, 7_000) + 1.5 * (np.arange(7_000) < 8))
    assert (name_of(found), found.outliers.tolist()) == ("michaelis-menten", list(range(1, 9)))


def test_given_terms_are_kept_and_the_curve_is_suggested():
    study = found_study({"x": X, "y": SPOILT}, form="given")
    found = study.get(study.recommending())
    assert found.curve is None
    assert set(found.outliers) <= {7, 31}
    assert "try the curve “Michaelis-Menten”" in str(verdict_on(found))


def test_every_result_of_the_study_shows_that_one_curve():
    study = found_study({"x": X, "y": SPOILT})
    found = study.get(study.recommending())
    assert study.get(study.fitting()) is study.get(study.fitting_curve()) is found.fit
    assert study.get(study.on_all_rows.fitting()) is found.all_rows_fit
    assert study.get(study.ranking()).best == found.model
    assert study.following_curve().inputs[0] is found.all_rows_fit

    picture = study.get(study.picturing())
    for fit in (found.fit, found.all_rows_fit):
        heights = picture.section.curves[0].heights(fit.coefficients)[0]
        np.testing.assert_allclose(heights, saturation(picture.section.grid, *fit.coefficients))
        np.testing.assert_allclose(picture.sums(fit.coefficients), saturation(X, *fit.coefficients))

    robust = replace(study, project=replace(study.project, fit=FitOptions(method="mm")))
    assert robust.get(robust.fitting()).coefficients == pytest.approx(found.fit.coefficients, rel=0.02)


def test_r_refits_it_on_the_same_rows_under_the_same_weights(tmp_path):
    study = found_study({"x": X, "y": FANNING})
    fit = study.get(study.fitting())
    assert (study.left_out, study.curve.name) == ((10,), "exponential-decay")
    code = FORMATS["R"].notation(equation_of(study.project, fit)).document()
    ((predicted, refitted),) = programs.in_r(tmp_path, [code])
    np.testing.assert_allclose(predicted[fit.design.rows - 1], fit.fitted)
    np.testing.assert_allclose(refitted, fit.fitted, rtol=1e-5)


def test_the_commands_agree(cli, tmp_path):
    path = write_csv(tmp_path / "data.csv", {"x": X, "y": SPOILT})
    found, fitted = cli("recommend", path, "--predict", path), cli("fit", path, "--form=auto", "--invert", 3)
    told = cli(
        "fit", path, "--curve", found["curve"], "--exclude-rows", "7,31", "--predict", path, "--invert", 3
    )
    assert (found["formula"], found["coefficient_names"]) == ("{Vmax}*x/({Km} + x)", ["Vmax", "Km"])
    for key in ("coefficients", "standard_errors"):
        assert found[key] == fitted[key] == pytest.approx(told[key], rel=1e-5)
    assert (found["lower"], found["upper"]) == (fitted["lower"], fitted["upper"])
    assert found["predictions"]["values"] == pytest.approx(told["predictions"]["values"], rel=1e-5)
    # The curve and two outliers cost 3 of 44 degrees of freedom, which a curve that was asked for keeps.
    widening = student.ppf(0.975, 41) / student.ppf(0.975, 44) * np.sqrt(44 / 41)
    widths = [np.subtract(each["upper"], each["lower"]) for each in (found, told)]
    assert widths[0] == pytest.approx(widening * widths[1], rel=1e-3)
    assert found["derived"][0]["upper"] > told["derived"][0]["upper"]
    assert fitted["inverted"][0]["upper"] > told["inverted"][0]["upper"]
    assert np.less(found["predictions"]["prediction_lower"], told["predictions"]["prediction_lower"]).all()
    assert cli("outliers", path)["coefficients"] == found["coefficients"]
    assert "Michaelis-Menten: y = Vmax*x/(Km + x)\n" in cli.text("recommend", path)
    assert "needs a curve" in cli.error("fit", path, "--form=auto", "--group", "x")
    line = cli("recommend", write_csv(tmp_path / "line.csv", {"x": X, "y": X + noise(0.3)}))
    assert (line["curve"], line["formula"]) == (None, None)


@pytest.mark.parametrize("curve", [{}, {"name": "hill", "hints": ("hill:=1.2",)}, {"formula": "{a}*x^{b}"}])
def test_the_copied_command_fits_the_curve_on_show(cli, tmp_path, curve):
    path = write_csv(tmp_path / "data.csv", {"x": X, "y": SPOILT})
    project = open_source(str(path), ReadOptions(), Work(1))
    model = replace(with_defaults(project.model, project.table), form="auto")
    project = replace(project, model=model, curve=replace(project.curve, readings=(3.0,), **curve))
    study = Study(project, KeptResults(Work(1)))
    line = command_line(CURVE, project_for(CURVE, study, project), [str(path)], False, Work(1))
    fit = study.get(study.fitting_curve())
    assert cli(*shlex.split(line)[1:])["coefficients"] == fit.coefficients.tolist()


@pytest.mark.parametrize(
    ("example", "name", "outliers"),
    [
        ("enzyme", "michaelis-menten", []),
        ("assay", "dose-response-4", []),
        ("decay", "exponential-approach", [5, 20]),
    ],
)
def test_the_examples_are_recommended_the_laws_that_made_them(cli, example, name, outliers):
    found = cli("recommend", f"example:{example}")
    assert (found["curve"], found["outliers"]) == (name, outliers)


def test_a_difference_that_was_chosen_is_tested_among_those_that_would_be():
    study = found_study({"x": X, "arm": ARM, "y": saturation(X, 5 + 0.15 * IS_B) + noise(0.15, 2)})
    chosen = study.get(study.comparing_groups())[0]
    typed = replace(study, project=replace(study.project, curve=study.curve))
    plain = typed.get(typed.comparing_groups())[0]
    assert (chosen.parameter, chosen.shared, chosen.f) == ("Vmax", False, pytest.approx(plain.f))
    df = study.recommendation.fit.residual_df
    needed = df * (48 ** (1 / 48) - 1)  # the F at which BIC frees a parameter
    assert chosen.p == pytest.approx(plain.p / (2 * student.sf(np.sqrt(needed), df)))


def test_a_peak_beyond_the_data_is_not_named():
    flank = 0.5 + 18 * np.exp(-(((X - 12) / 4) ** 2) / 2)
    assert name_of(recommended(x=X, y=flank + noise(0.02))) not in ("gaussian", "lorentzian")
