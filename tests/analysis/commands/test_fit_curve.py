import numpy as np
import pytest
from scipy import optimize, stats
from scipy.stats import t as student

from analysis.curves.named import CURVES, find_curve
from analysis.fitting.robust.options import ROBUST_NAMES
from tests.analysis.curves.laws import law, noisy, values_of
from tests.building import write_csv

X, Y, _ = noisy(find_curve("michaelis-menten"), rows=16, noise=0.06)
SATURATION = ("--formula", "{V}*x/({K} + x)")


def saturation(x, V, K):
    return V * x / (K + x)


@pytest.fixture
def data(tmp_path):
    return lambda name="data.csv", **columns: write_csv(tmp_path / name, columns or {"x": X, "y": Y})


def derived(fit, name):
    return next(each for each in fit["derived"] if each["name"] == name)


@pytest.mark.parametrize(("weights", "sigma"), [("1", X**0), ("1/x", X**0.5), ("1/x^2", X), ("1/y^2", Y)])
def test_estimates_and_errors_are_those_of_scipy(cli, data, weights, sigma):
    values, covariance = optimize.curve_fit(saturation, X, Y, [5, 1.5], sigma, xtol=1e-14, ftol=1e-14)
    fit = cli("fit", data(), *SATURATION, "--weights", weights)
    assert fit["coefficient_names"] == ["V", "K"]
    assert fit["coefficients"] == pytest.approx(values, rel=1e-6)
    assert fit["standard_errors"] == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-5)
    assert fit["sse"] == pytest.approx(np.sum(((Y - saturation(X, *values)) / sigma) ** 2))


def test_a_profile_limit_raises_the_sum_of_squares_by_the_f_quantile(cli, data):
    fit = cli("fit", data(), *SATURATION, "--level", "0.9")
    wanted = fit["sse"] * (1 + stats.f.ppf(0.9, 1, 14) / 14)
    for V, K in (fit["lower"], fit["upper"]):
        for held in (lambda v, K=K: saturation(X, v, K), lambda k, V=V: saturation(X, V, k)):
            best = optimize.least_squares(lambda free, held=held: held(free[0]) - Y, [2.0])
            assert 2 * best.cost == pytest.approx(wanted, rel=1e-5)


def test_a_linear_formula_is_the_linear_fit(cli, data):
    flags = ("--rows", "--predict", data("new.csv", x=[0.5, 30]))
    for errors in ("classical", "hc3"):
        line = cli("fit", data(), "--term", "log(x)", "--errors", errors, *flags)
        curve = cli("fit", data(), "--formula", "{a} + {b}*log(x)", "--errors", errors, *flags)
        for key in ("coefficients", "standard_errors", "lower", "upper", "sse", "aic", "r_squared", "adj_r2"):
            assert curve[key] == pytest.approx(line[key], rel=1e-5), key
        for part in ("rows", "predictions"):
            for key, values in line[part].items():
                assert curve[part][key] == pytest.approx(values), key


def test_predictions_follow_the_curve_beyond_the_data(cli, data):
    fit = cli("fit", data(), *SATURATION, "--predict", data("new.csv", x=[2, 500]))
    assert fit["predictions"]["values"] == pytest.approx(saturation(np.array([2, 500]), *fit["coefficients"]))
    assert fit["predictions"]["extrapolated"] == [False, True]


@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
def test_every_named_curve_recovers_its_parameters(cli, data, curve):
    x, y, _ = noisy(curve, noise=1e-4)
    fit = cli("fit", data(x=x, y=y), "--curve", curve.name)
    typical = [curve.meanings[name].typical for name in fit["coefficient_names"]]
    assert fit["coefficients"] == pytest.approx(typical, rel=0.02)
    assert not any(fit["remarks"])
    assert all(each["lower"] < each["value"] < each["upper"] for each in fit["derived"])
    assert np.sum((values_of(fit["expression"], x=x) - y) ** 2) == pytest.approx(fit["sse"], rel=1e-6)


@pytest.mark.parametrize(
    ("curve", "name", "measure"),
    [
        ("exponential-decay", "half-life", lambda x, y: np.interp(-y[0] / 2, -y, x)),
        ("exponential-growth", "doubling time", lambda x, y: np.interp(2 * y[0], y[:9999], x[:9999])),
        ("absorption-elimination", "time of the peak", lambda x, y: x[y.argmax()]),
        ("absorption-elimination", "height of the peak", lambda x, y: y.max()),
        ("absorption-elimination", "area under the curve", lambda x, y: np.trapezoid(y, x)),
        ("substrate-inhibition", "best concentration", lambda x, y: x[y.argmax()]),
        ("substrate-inhibition", "greatest rate", lambda x, y: y.max()),
        ("dose-response-4", "EC90", lambda x, y: np.interp(4.6, y, x)),
        ("dose-response-5", "EC50", lambda x, y: np.interp(3, y, x)),
        ("gompertz", "steepest slope", lambda x, y: np.gradient(y, x).max()),
        ("weibull", "half way at", lambda x, y: np.interp(3, y, x)),
        ("gaussian", "area", lambda x, y: np.trapezoid(y - 1, x)),
        ("gaussian", "width at half height", lambda x, y: np.ptp(x[y > 3])),
        ("lorentzian", "width at half height", lambda x, y: np.ptp(x[y > 3])),
        ("sinusoid", "amplitude", lambda x, y: np.ptp(y) / 2),
    ],
)
def test_derived_values_are_what_a_fine_drawing_shows(cli, data, curve, name, measure):
    x, y, _ = noisy(find_curve(curve), noise=1e-7)
    fine = np.linspace(0, 60, 120_001)
    value = derived(cli("fit", data(x=x, y=y), "--curve", curve), name)["value"]
    assert value == pytest.approx(measure(fine, law(find_curve(curve), fine)), rel=1e-3)


def test_a_dose_has_the_limits_of_its_logarithm(cli, data):
    x, y, _ = noisy(find_curve("dose-response-4"), noise=0.15)
    dose = derived(cli("fit", data(x=x, y=y), "--curve", "dose-response-4"), "EC10")
    formula = "{plateau} + ({start} - {plateau})/(1 + (x/exp({log_dose}))^{hill}/9)"
    direct = cli("fit", data(x=x, y=y), "--formula", formula, "--parameter", "hill=2")
    j = direct["coefficient_names"].index("log_dose")
    reach = student.ppf(0.975, len(x) - 4) * direct["standard_errors"][j] * np.array([-1, 1])
    assert [dose["lower"], dose["upper"]] == pytest.approx(
        np.exp(direct["coefficients"][j] + reach), rel=1e-4
    )


def test_a_half_life_has_the_interval_of_the_fit_that_estimates_it_directly(cli, data):
    x, y, _ = noisy(find_curve("exponential-decay"), noise=0.1)
    life = derived(cli("fit", data(x=x, y=y), "--curve", "Exponential decay"), "half-life")
    direct = cli("fit", data(x=x, y=y), "--formula", "{a}*2^(-x/{life})")
    for mine, theirs in (
        ("value", "coefficients"),
        ("standard_error", "standard_errors"),
        ("upper", "upper"),
    ):
        assert life[mine] == pytest.approx(direct[theirs][1], rel=1e-4)


def test_parameters_can_be_fixed_and_bounded(cli, data):
    fixed = cli("fit", data(), "--curve", "michaelis-menten", "--parameter", "Vmax:=4")
    (K,), _ = optimize.curve_fit(lambda x, K: saturation(x, 4, K), X, Y)
    assert fixed["coefficients"] == pytest.approx([4, K], rel=1e-4)
    assert (fixed["remarks"], fixed["residual_df"]) == (["fixed", ""], 15)
    bounded = cli("fit", data(), "--formula", "{V<4}*x/({K>0} + x)")
    assert bounded["coefficients"] == pytest.approx(fixed["coefficients"])
    assert (bounded["remarks"][0], bounded["standard_errors"][0], bounded["upper"][0]) == (
        "at its bound",
        None,
        4,
    )


def test_a_start_chooses_among_equal_fits_but_hides_no_better_one(cli, data):
    x, y, _ = noisy(find_curve("two-exponentials"), noise=0.001)
    for first, second in ((2, 0.2), (0.2, 2)):
        formula = f"{{a}}*exp(-{{k={first}}}*x) + {{b}}*exp(-{{m={second}}}*x)"
        assert cli("fit", data(x=x, y=y), "--formula", formula)["coefficients"][1] == pytest.approx(
            first, 0.1
        )
    assert cli("fit", data(), "--formula", "{V}*x/({K=-5.1} + x)")["coefficients"][1] > 0


@pytest.mark.parametrize("method", [name for name in ROBUST_NAMES if name not in ("exp", "huber")])
def test_robust_methods_pass_over_gross_errors(cli, data, method):
    x, y, truth = noisy(find_curve("gaussian"), noise=0.02)
    y[[3, 30]] += 9
    fit = cli("fit", data(x=x, y=y), "--curve", "gaussian", "--method", method)
    assert fit["outliers"] == [4, 31]
    assert np.abs(values_of(fit["expression"], x=x) - truth).max() < 0.2


def test_groups_share_what_they_are_told_to_and_are_compared_by_f(cli):
    apart, shared = cli("fit", "example:enzyme"), cli("fit", "example:enzyme", "--share", "Vmax")
    assert shared["coefficient_names"] == ["Vmax", "Km[absent]", "Km[present]"]
    typed = cli("fit", "example:enzyme", "--formula", "{V}*substrate/({K} + substrate)", "--share", "V")
    assert typed["sse"] == pytest.approx(shared["sse"])
    assert [group["level"] for group in apart["groups"]] == ["absent", "present"]
    f = (shared["sse"] - apart["sse"]) / (apart["sse"] / 28)
    for fit in (apart, shared):
        assert fit["differences"][0]["p"] == pytest.approx(stats.f.sf(f, 1, 28))
        assert [test["differs"] for test in fit["differences"]] == [False, True, True]
    assert "The groups differ in Km." in cli.text("fit", "example:enzyme")


def test_each_group_gets_the_curve_that_it_would_get_alone(cli, data):
    curve = find_curve("gaussian")
    x = np.linspace(0, 10, 30)
    ys = [law(curve, x, centre=centre, sd=0.5) + np.sin(9 * x) / 20 for centre in (2, 5, 8)]
    path = data(x=np.tile(x, 3), y=np.concatenate(ys), batch=np.repeat([1, 2, 3], 30))
    fit = cli("fit", path, "--formula", "{c} + {h}*exp(-((x - {m})/{s})^2)", "--group", "batch")
    for group, y in zip(fit["groups"], ys, strict=True):
        assert group["sse"] == pytest.approx(
            cli("fit", data("one.csv", x=x, y=y), "--curve", "gaussian")["sse"]
        )


def test_x_is_read_back_where_the_band_for_a_new_row_holds_the_value(cli, data):
    flags = (*SATURATION, "--weights", "1/x")
    fit = cli("fit", data(), *flags, "--invert", "2.5", "--invert", "9")
    answer, refused = fit["inverted"]
    new = data("new.csv", x=[answer[key] for key in ("x", "lower", "upper")])
    there = cli("fit", data(), *flags, "--predict", new)["predictions"]
    edges = there["values"][0], there["prediction_upper"][1], there["prediction_lower"][2]
    assert edges == pytest.approx([2.5] * 3)
    assert (refused["y"], refused["x"]) == (9, None)
    assert "outside the curve's range" in refused["remark"]


def test_a_peak_gives_both_answers_for_each_value_of_a_file(cli, data):
    x, y, _ = noisy(find_curve("gaussian"), noise=0.001)
    fit = cli("fit", data(x=x, y=y), "--curve", "gaussian", "--invert-file", data("m.csv", reading=[3, 4]))
    assert [each["y"] for each in fit["inverted"]] == [3, 3, 4, 4]
    half_width = 1.2 * np.sqrt(2 * np.log(2))
    assert [each["x"] for each in fit["inverted"][:2]] == pytest.approx(
        [5 - half_width, 5 + half_width], 1e-3
    )


@pytest.mark.parametrize("curve", [SATURATION, ("--curve", "michaelis-menten")])
@pytest.mark.parametrize("seed", range(4))
def test_a_plateau_out_of_sight_is_no_ordinary_estimate(cli, data, curve, seed):
    path = data(x=X, y=2 * X + np.random.default_rng(seed).normal(0, 0.5, len(X)))
    assert all(cli("fit", path, *curve)["remarks"])
    text = cli.text("fit", path, *curve)
    assert "stopped at" in text
    assert "do not determine" in text or "did not converge" in text


def test_a_plateau_that_is_far_off_is_said_to_be(cli, data):
    path = data(x=X, y=saturation(X, 5, 20) + np.sin(20 * X) / 1000)
    assert "The plateau is never reached" in cli.text("fit", path, "--curve", "michaelis-menten")


def test_parameters_that_stand_in_for_each_other_are_named(cli, data):
    fit = cli("fit", data(), "--formula", "{a}*{b}*x + {c}")
    assert [error is None for error in fit["standard_errors"]] == [True, True, False]
    assert any("cannot tell “a” and “b” apart" in note for note in fit["notes"])


def test_rows_are_lost_only_to_the_curves_own_columns(cli, data):
    path = data(y=Y, other=["", *X[1:]], x=[*X[:-1], 0])
    assert cli("fit", path, "--response", "y", "--formula", "{a} + {b}*log(x)")["rows_dropped"] == [16]


def test_the_response_is_the_last_column_that_the_curve_does_not_use(cli, data):
    assert (
        cli("fit", data("turned.csv", y=Y, x=X), *SATURATION)["sse"] == cli("fit", data(), *SATURATION)["sse"]
    )


def test_a_saved_project_holds_the_curve(cli, data, tmp_path):
    flags = ("--curve", "hill", "--x", "x", "--parameter", "hill:=1", "--invert", "3")
    first = cli("fit", data(), *flags, "--save", tmp_path / "p.ffit")
    assert cli("fit", tmp_path / "p.ffit") | {"seconds": 0} == first | {"seconds": 0}
    assert cli("fit", tmp_path / "p.ffit", "--term", "x")["coefficient_names"] == ["(constant)", "x"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--curve", "michaelis-menton"], "Did you mean “michaelis-menten”"),
        (["--curve", "power", "--x", "x - 5"], "needs values of zero or more"),
        (["--curve", "hill", *SATURATION], "only one of"),
        (["--curve", "hill", "--parameter", "slope:=1"], "no parameter “slope”"),
        (["--curve", "hill", "--exclude-rows", "3-16"], "three distinct values"),
        (["--curve", "weibull", "--exclude-rows", "4-16"], "Too few rows"),
        (["--formula", "{a}*z"], "no column “z”"),
        (["--formula", "{a:=1}*x"], "Every parameter is fixed"),
        (["--formula", "sqrt(-1 - {a}^2)*x"], "undefined in some row"),
        (["--formula", "log({a}*(x - 0.25))"], "undefined in row 1 "),
        (["--formula", "{a}*x", "--response", "x"], "cannot also be part"),
        (["--formula", "{a}*x*row", "--invert", "1"], "along one column"),
        ([*SATURATION, "--term", "x"], "not both"),
        ([*SATURATION, "--share", "V"], "Only groups"),
        ([*SATURATION, "--x", "x"], "belongs to a named curve"),
        (["--invert", "2"], "needs a curve"),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, data, flags, cause):
    assert cause in cli.error("fit", data(), *flags)


def test_a_date_is_counted_from_the_first_day_and_read_back_as_a_date(cli, data):
    days = np.arange(30)
    path = data(day=np.datetime64("2024-03-01") + days, y=80 * 2 ** (-days / 4) + np.sin(days) / 100)
    flags = ("--curve", "exponential-decay", "--x", "day", "--invert", "19")
    assert derived(cli("fit", path, *flags), "half-life")["value"] == pytest.approx(4, rel=1e-3)
    assert "2024-03-09T07" in cli.text("fit", path, *flags)


def test_arrhenius_is_found_in_kelvin_and_over_decades(cli, data):
    for x, energy in ((np.linspace(290, 340, 12), 6e4), (np.geomspace(0.03, 10, 40), 150)):
        y = 7 * np.exp(-energy / (8.314462618 * x))
        assert cli("fit", data(x=x, y=y), "--curve", "arrhenius")["coefficients"] == pytest.approx(
            [7, energy]
        )
