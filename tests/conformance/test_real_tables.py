import json

import pytest

from analysis.recommendation.verdict import verdict_on
from tests.benchmarks import real_tables
from tests.benchmarks.real_tables import answer, read


def test_the_default_answer_meets_its_targets_on_the_real_tables(reference):
    tables = real_tables.reference_tables(reference / "real")
    figures = real_tables.figures_of([real_tables.judge(name, *each) for name, each in tables.items()])
    figures |= real_tables.planted_figures([table for table, _ in tables.values()], seed=1)
    assert real_tables.missed(figures) == {}


@pytest.mark.parametrize(
    ("name", "response", "terms"),
    [
        ("Perch", "log(Weight)", {"log(Length)", "log(Width)"}),
        ("Prestige", "prestige", {"education", "log(income)", "type"}),
        ("whiteside", "Gas", {"Insul", "Temp", "Insul*Temp"}),
    ],
)
def test_known_forms(reference, name, response, terms):
    found = answer(read(reference / "real" / f"{name}.csv"))
    assert found.design.response == response
    assert terms <= set(found.design.texts(found.model))
    assert len(found.model) <= len(terms) + 1


def test_recording_errors_are_found_and_curvature_is_not_blamed_on_rows(reference):
    def rows(name):
        return answer(read(reference / "real" / f"{name}.csv")).outliers.tolist()

    assert (rows("mariokart"), 18 in rows("hills")) == ([20, 65], True)
    assert [rows(name) for name in ("pressure", "DNase", "Salaries", "mcycle", "concrete")] == [[]] * 5


@pytest.mark.parametrize("name", ["stars", "hbk", "forbes", "hawkins", "stack_loss", "ozone"])
@pytest.mark.parametrize("form", ["auto", "given"])
def test_the_textbook_rows(cli, reference, name, form):
    known = json.loads((reference / "fsda" / f"search_{name}.json").read_text())["fsr_init_half"][0]
    found = cli("recommend", reference / "fsda" / "data" / f"{name}.csv", "--response", "y", "--form", form)
    assert found["outliers"] == known["outliers_lag0"]


@pytest.mark.parametrize(
    ("name", "terms", "rows", "said"),
    [
        ("noisier_group", ("g", "x"), [], "the spread differs by g"),
        ("two_row_level", ("x",), [32], "rows 31 and 32 have g = "),
        ("one_row_level", ("g", "a", "b"), [], "rests on row 60 alone"),
        ("four_point_line", ("x",), [], "too few rows to test"),
        ("copied_rows", (), [], "4 distinct rows"),
        ("small_levels", ("a", "g"), list(range(1, 13)), "12 outliers"),
        ("small_levels_reversed", ("a", "g"), list(range(109, 121)), "12 outliers"),
        ("whole_numbers", ("a", "b", "d"), [1, 2, 3, 4], "4 outliers"),
        ("whole_numbers_in_pounds", ("a", "b", "d"), [1, 2, 3, 4], "4 outliers"),
    ],
)
def test_the_faulty_verdicts_of_the_first_release(reference, name, terms, rows, said):
    found = answer(read(reference / "faults" / f"{name}.csv"))
    assert (found.design.texts(found.model), found.outliers.tolist()) == (terms, rows)
    assert said in str(verdict_on(found))
