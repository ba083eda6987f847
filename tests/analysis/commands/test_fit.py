import numpy as np
import pytest

from analysis.fitting.options import METHODS, SOLVERS
from tests.building import write_csv
from tests.reference.least_squares import plain_fit

RANDOM = np.random.default_rng(1)
X = RANDOM.uniform(1, 5, 12)
Y = 2 + 3 * X + RANDOM.normal(size=12)
V = 0.5 ** np.abs(np.subtract.outer(np.arange(12), np.arange(12)))
COLUMNS = np.column_stack([np.ones(12), X])


@pytest.fixture
def line(tmp_path):
    return write_csv(tmp_path / "line.csv", {"x": X, "y": Y})


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_gives_the_textbook_fit(cli, line, solver):
    result = cli("fit", line, "--solver", solver)
    b, sse, inverse = plain_fit(COLUMNS, Y)
    assert result["coefficient_names"] == ["(constant)", "x"]
    np.testing.assert_allclose(result["coefficients"], b)
    np.testing.assert_allclose(result["standard_errors"], np.sqrt(np.diag(inverse) * sse / 10))
    assert (result["sse"], result["rank"], result["notes"]) == (pytest.approx(sse), 2, [])


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_singular_design_gives_the_shortest_or_a_basic_solution(cli, solver):
    result = cli("fit", "example:singular", "--solver", solver)
    shortest = solver in ("svd", "lsqr")
    np.testing.assert_allclose(
        sorted(result["coefficients"]), [1, 1, 1] if shortest else [0, 1, 2], atol=1e-10
    )
    assert (result["rank"], result["aliased"], result["sse"]) == (2, ["b_again"], 0)


def test_a_solver_that_goes_wrong_is_caught_out(cli, line):
    terms = [word for k in range(1, 6) for word in ("--term", f"(x + 100)^{k}")]
    result = cli("fit", line, *terms, "--solver", "svd", "--compare-solvers")
    assert "SVD: misses the least-squares minimum." in result["notes"]
    answers = {answer["solver"]: answer for answer in result["solvers"]}
    assert answers["svd"]["rank"] < answers["auto"]["rank"] == 6
    assert result["sse"] == answers["svd"]["sse"] > answers["auto"]["sse"]
    assert answers["normal"]["digits"] is None or answers["normal"]["digits"] < answers["qr"]["digits"]


@pytest.mark.parametrize("method", list(METHODS)[1:])
def test_robust_methods_come_nearer_the_truth(cli, method):
    ordinary, robust = (cli("fit", "example:reweighting", "--method", each) for each in ("ols", method))
    errors = [abs(np.dot(result["coefficients"], [1, 0.5]) - 3.5) for result in (ordinary, robust)]
    assert errors[1] < errors[0] / 2
    assert robust["scale"] > 0
    assert {1, 2, 4} <= set(robust["outliers"])
    assert "Least squares" in cli.text("fit", "example:reweighting", "--method", method, "--rows")


@pytest.mark.parametrize("layout", ["bare", "named", "numbered", "labelled", "spaces"])
def test_a_covariance_file_is_read_as_programs_write_it(cli, line, tmp_path, layout):
    rows = [list(map(str, row)) for row in V]
    if layout == "named":
        rows.insert(0, [f"V{j}" for j in range(12)])
    if layout == "numbered":
        rows.insert(0, list(map(str, range(12))))
    if layout == "labelled":
        rows = [["", *map(str, range(12))], *([str(i), *row] for i, row in enumerate(rows))]
    path = tmp_path / "v.txt"
    path.write_text("\n".join((" " if layout == "spaces" else ",").join(row) for row in rows))
    np.testing.assert_allclose(
        cli("fit", line, "--covariance", path)["coefficients"], plain_fit(COLUMNS, Y, V)[0]
    )


def test_a_saved_project_holds_the_matrix_and_not_its_path(cli, line, tmp_path):
    path = write_csv(tmp_path / "v.csv", {f"v{j}": V[j] for j in range(12)})
    first = cli("fit", line, "--covariance", path, "--save", tmp_path / "p.ffit")
    path.unlink()
    assert cli("fit", tmp_path / "p.ffit")["coefficients"] == first["coefficients"]
    assert "square" in cli.error("fit", line, "--covariance", line)


def test_predictions_come_from_a_file(cli, line, tmp_path):
    path = write_csv(tmp_path / "new.csv", {"X": [3, 50, -1]})
    result = cli("fit", line, "--term", "log(x)", "--predict", path)
    a, b = result["coefficients"]
    assert result["predictions"]["values"] == [
        pytest.approx(a + b * np.log(3)),
        pytest.approx(a + b * np.log(50)),
        None,
    ]
    assert result["predictions"]["extrapolated"] == [False, True, False]
    assert "x is above the data" in cli.text("fit", line, "--predict", path)
    assert "lack “x”" in cli.error("fit", line, "--predict", write_csv(path, {"z": [1, 2]}))


def test_the_text_has_the_equation_the_tables_and_the_caveat(cli, line):
    b = plain_fit(COLUMNS, Y)[0]
    text = cli.text("fit", line)
    assert text.startswith(f"y = {b[0]:.4g} + {b[1]:.4g}·x\n")
    assert all(part in text for part in ("Upper 95%", "Analysis of variance", "p-values are too small"))
    assert "uncentred R²" in cli.text("fit", line, "--no-intercept")


@pytest.mark.parametrize("flags", [(), ("--errors", "hc3"), ("--solver", "qr"), ("--method", "mm")])
@pytest.mark.parametrize(
    "columns", [{"x": [1], "y": [2]}, {"a": [1, 2], "b": [5, 3], "c": [0, 1], "y": [1, 4]}]
)
def test_too_few_rows_give_an_explained_result(cli, tmp_path, columns, flags):
    words = ("fit", write_csv(tmp_path / "few.csv", columns), "--rows", "--compare-solvers", *flags)
    result = cli(*words)
    assert result["rank"] == len(columns["y"])
    assert result["residual_sd"] is None
    assert result["rows"]["fitted"] == pytest.approx(columns["y"])
    assert "is aliased" in cli.text(*words)


def test_a_model_of_nothing_but_zeros_is_explained(cli, line):
    result = cli("fit", line, "--term", "0*x", "--no-intercept", "--rows", "--compare-solvers")
    assert (result["rank"], result["coefficients"], result["sse"]) == (0, [0], pytest.approx(Y @ Y))


def test_rows_can_be_excluded_in_several_flags(cli):
    assert cli("fit", "example:stars", "--exclude-rows", "9,3", "--exclude-rows", "4")["rows_dropped"] == [
        3,
        4,
        9,
    ]


def test_a_kind_of_weight_needs_weights(cli):
    assert "(--weights)" in cli.error("fit", "example:stars", "--weight-kind", "frequency")


def test_a_p_value_that_underflows_is_not_shown_as_zero(cli, tmp_path):
    x = np.arange(500.0)
    assert "< 1e-300" in cli.text("fit", write_csv(tmp_path / "line.csv", {"x": x, "y": x + np.cos(x)}))


def test_a_level_that_looks_like_a_number_is_predicted(cli, tmp_path):
    data = write_csv(tmp_path / "data.csv", {"g": ["01", "02", "B"] * 4, "y": [1, 5, 9] * 4})
    (tmp_path / "new.csv").write_text("g\n02\n\n01\n")
    result = cli("fit", data, "--term", "g", "--predict", tmp_path / "new.csv")
    assert result["predictions"]["values"] == pytest.approx([5, 1])
    assert result["notes"][-1].startswith("In the rows to predict: Skipped 1 empty line")


def test_an_awkward_name_in_an_expression_is_told_its_backticks(cli, tmp_path):
    data = write_csv(tmp_path / "data.csv", {"body mass": X, "y": Y})
    assert "`body mass`" in cli.error("fit", data, "--term", "body mass^2")


def test_a_mark_for_missing_values_may_begin_with_a_minus(cli, tmp_path):
    data = write_csv(tmp_path / "data.csv", {"x": [-9.9e9, *X[1:]], "y": Y})
    assert cli("fit", data, "--missing", "-9.9e9")["rows_dropped"] == [1]
