import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from analysis.model.building import build_design
from analysis.model.library import constant_state, fault_without_terms, with_constant, with_terms
from analysis.model.sketches import describe_terms, histogram
from analysis.model.spec import ModelSpec, Term
from analysis.selection.space import count_models
from analysis.work import Work, final
from tests.building import table_of

TABLE = table_of({"x": [-2, -1, 0, 1, 2], "g": list("aabbb"), "y": [np.nan, 1, 2, 3, 5]})


def test_a_term_in_another_spelling_is_turned_on_and_not_added_again():
    spec = ModelSpec(terms=(Term("x^2", "off"), Term("x", "forced")))
    terms = with_terms(spec, ["(X ** 2.0)", "x", "x^3", "x.^3"], TABLE).terms
    assert terms == (Term("x^2"), Term("x", "forced"), Term("x^3"))


def test_forcing_finds_a_term_in_any_spelling_and_adds_one_that_is_missing():
    spec = ModelSpec(terms=(Term("x^2", "off"), Term("x"), Term("g")))
    terms = with_terms(spec, ["X ** 2", "(x)", "x^3"], TABLE, "forced").terms
    assert terms == (Term("x^2", "forced"), Term("x", "forced"), Term("g"), Term("x^3", "forced"))


@pytest.mark.parametrize("texts", [("x",), ("x^0", "x")])
def test_the_constant_goes_from_any_state_to_any_other(texts):
    models = {"forced": 2, "candidate": 3, "off": 1}
    for first, second in itertools.product(models, repeat=2):
        spec = ModelSpec(response="y", terms=tuple(map(Term, texts)))
        spec = with_constant(with_constant(spec, first, TABLE), second, TABLE)
        assert constant_state(spec, TABLE) == second
        assert count_models(build_design(TABLE, spec, Work())) == models[second]


def test_a_fault_of_the_terms_is_told_from_a_fault_of_the_data():
    assert fault_without_terms(TABLE, ModelSpec(response="y", terms=(Term("nothing"),)), Work()) == ""
    assert "negative" in fault_without_terms(TABLE, ModelSpec(response="y", weights="x"), Work())


def facts(*texts, **spec):
    return final(describe_terms(TABLE, ModelSpec(response="y", **spec), texts, Work()))


def test_a_term_costs_only_rows_that_could_otherwise_be_used():
    assert [each.rows_lost for each in facts("x", "log(x)", "g/x").values()] == [0, 2, 1]
    assert facts("log(x)", excluded_rows=(2,))["log(x)"].rows_lost == 1


def test_a_bad_term_has_its_error_and_spoils_no_other():
    found = facts("log(g)", "x")
    assert "holds words" in found["log(g)"].error
    assert found["x"].sketch


def test_a_sketch_shows_the_term_over_the_range_of_its_variables():
    found = {text: each.sketch.heights for text, each in facts("x^3", "sqrt(x)", "row", "x*y").items()}
    line = np.linspace(-1, 1, len(found["row"]))
    assert_allclose(found["x^3"], (line**3 + 1) / 2, atol=1e-12)
    assert_allclose(found["row"], (line + 1) / 2, atol=1e-12)
    assert (np.isnan(found["sqrt(x)"]) == (line < 0)).all()
    assert_allclose(found["x*y"][[0, -1], -1], [0, 1])


def test_a_histogram_agrees_with_numpy():
    values = np.random.default_rng(1).lognormal(size=500)
    heights = histogram(table_of({"x": [*values, np.nan, np.inf]}).columns[0]).heights
    counts = np.histogram(values, len(heights))[0]
    assert_allclose(heights, counts / counts.max())
    assert_allclose(histogram(TABLE.column("g")).heights, [2 / 3, 1])


@pytest.mark.parametrize(("values", "bars"), [([7, 7], 1), ([np.nan, np.nan], 0), ([-1.7e308, 1.7e308], 2)])
def test_awkward_columns_have_a_histogram(values, bars):
    assert np.count_nonzero(histogram(table_of({"x": values}).columns[0]).heights) == bars
