import numpy as np
import pytest

from analysis.errors import InputError
from analysis.model.building import build_design
from analysis.model.spec import ModelSpec
from analysis.work import Work
from tests.building import design_of, project_of, table_of

COLUMNS = {
    "x": [1, 2, -3, 4, np.inf, 6],
    "g": ["a", "b", "c", "a", "b", "b"],
    "w": [1, 2, 1, 0, 1, 3],
    "y": [1, 2, 3, 4, 5, 6],
}


def test_default_roles():
    spec = project_of(COLUMNS, weights="w").model
    assert (spec.response, [term.text for term in spec.terms]) == ("y", ["x", "g"])
    assert [term.text for term in project_of(COLUMNS, response="log(x/w)").model.terms] == ["g", "y"]


def test_the_default_response_is_none_of_the_given_terms():
    assert project_of(COLUMNS, ["x", "log(y)"]).model.response == "w"


def test_a_mostly_empty_column_is_no_default_term():
    gap = np.nan
    columns = {"remark": [1, gap, gap, gap, 2, gap], "x": [1, 2, gap, 5, 4, 3], "y": COLUMNS["y"]}
    design = design_of(columns)
    assert (design.column_names[1:], design.n) == (["x"], 5)
    assert "Left “remark” out" in design.notes[-1]
    assert "remark" not in "".join(design_of(columns, ["x^2"]).notes)
    assert design_of(columns | {"y": columns["remark"]}).column_names[1:] == ["remark", "x"]


def test_a_model_that_depends_on_the_reference_level_says_so():
    assert "Add the term “w”" in design_of(COLUMNS, ["g", "g*w"]).notes[0]
    assert "“g” is fixed at 0 where “g” is “a”" in design_of(COLUMNS, ["1", "g"]).notes[0]
    assert not design_of(COLUMNS, ["w", "g", "g*w"]).notes
    assert not design_of(COLUMNS, ["g"], intercept=False).notes


def test_all_models_share_rows_and_each_loss_is_explained():
    design = design_of(COLUMNS, ["log(x)", "g"], weights="w", excluded_rows=(1,))
    assert design.rows.tolist() == [2, 6]
    assert design.rows_dropped.tolist() == [1, 3, 4, 5]
    assert design.notes == (
        "Excluded row 1.",
        "Dropped row 4: the weight is zero.",
        "Dropped rows 3 and 5: “log(x)” is missing or undefined there.",
    )


def test_a_category_is_one_term_of_the_levels_that_remain():
    design = design_of(COLUMNS, ["g", "g*w"], excluded_rows=(3,))
    assert design.column_names == ["(constant)", "g[b]", "g*w[b]"]
    assert design.X[:, 2].tolist() == [0, 2, 0, 1, 3]
    assert design_of(COLUMNS, ["w", "g"]).columns_of((1,)).tolist() == [0, 2, 3]


def test_without_a_constant_the_first_category_keeps_every_level():
    assert design_of(COLUMNS, ["g"], intercept=False).X.sum(axis=1).tolist() == [1] * 6


def test_a_model_is_found_by_its_terms_only_while_the_library_can_make_it():
    design = design_of(COLUMNS, ["w", "g"])
    assert [design.model_of(texts) for texts in (["g", "w"], [], ["x"])] == [(0, 1), (), None]
    assert design_of(COLUMNS, ["w", "g"], intercept=False).model_of([]) is None


def test_a_typed_constant_replaces_the_automatic_one():
    assert design_of(COLUMNS, ["w^0", "w"]).column_names == ["w^0", "w"]


def test_other_tables_are_coded_by_level_name():
    matrix = design_of(COLUMNS, ["g"]).matrix_for((0,), table_of({"g": ["c", "new", "b"]}))
    np.testing.assert_array_equal(matrix, [[1, 0, 1], [1, np.nan, np.nan], [1, 1, 0]])


def test_kinds_of_weight():
    repeated = design_of(COLUMNS, ["g"], weights="w", weight_kind="frequency")
    assert (repeated.rows.tolist(), repeated.weights, repeated.rows_used) == (
        [1, 2, 2, 3, 5, 6, 6, 6],
        None,
        5,
    )
    assert design_of(COLUMNS, ["g"], response="w", weights="y", weight_kind="sd").weights[1] == 0.25


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"weights": "x"}, "negative in row 3"),
        ({"weights": "w/2", "weight_kind": "frequency"}, "not a whole number"),
        ({"weights": "w", "weight_kind": "sd"}, "zero.*row 4"),
        ({"weights": "w*1e6", "weight_kind": "frequency"}, "limit is 2,000,000"),
        ({"response": "g"}, "holds words"),
        ({"response": "log(-y)"}, "Too few rows"),
        ({"response": "10^(y*30)"}, "too large to square"),
        ({"response": "y*1e-170"}, "too small to square"),
        ({"terms": ["w*1e-320"]}, "too small to square"),
        ({"excluded_rows": (7,)}, "last row is 6"),
        ({"terms": [f"y + {k}" for k in range(5_001)]}, "limit is 5,000"),
    ],
)
def test_refusals_name_the_cause(spec, cause):
    with pytest.raises(InputError, match=cause):
        design_of(COLUMNS, **spec)


def test_the_scaled_fit_is_the_weighted_fit():
    rng = np.random.default_rng(1)
    columns = {"a": 1e3 + rng.normal(size=30), "b": 1e-3 * rng.normal(size=30), "w": rng.uniform(1, 9, 30)}
    design = design_of(columns | {"y": rng.normal(size=30)}, weights="w")
    root = np.sqrt(design.weights)
    expected = np.linalg.lstsq(design.X * root[:, None], design.y * root)[0]
    scaled = np.linalg.lstsq(design.scaled.X, design.scaled.y)[0]
    np.testing.assert_allclose(design.scaled.coefficients(np.arange(3), scaled), expected, rtol=1e-8)


def test_row_lists_are_read_and_written():
    option = ModelSpec.options()["excluded_rows"]
    assert option.parse("18, 3,17 - 20") == (3, 17, 18, 19, 20)
    assert option.kind.show((3, 17, 18, 19, 20)) == "3,17-20"
    for text in ("0", "5-2", "a", "1-99999999999"):
        with pytest.raises(InputError, match="Excluded rows must be"):
            option.parse(text)


def test_a_design_takes_any_rows_and_other_weights_as_if_rebuilt():
    columns = {"x": [1, 2, 4, 8.0], "g": list("abab"), "k": [2, 0, 1, 3], "y": [3, 1, 4, 1.5]}

    def built(**spec):
        project = project_of(columns, ["x", "g"], **spec)
        return build_design(project.table, project.model, Work())

    plain = built()
    for derived, rebuilt in [
        (plain.keeping(np.array([3, 0, 2, 3, 0, 3])), built(weights="k", weight_kind="frequency")),
        (plain.without([2]), built(excluded_rows=(2,))),
        (plain.weighted(np.array(columns["x"])).without([2]), built(weights="x", excluded_rows=(2,))),
    ]:
        for field in ("X", "y", "weights", "rows", "rows_used"):
            np.testing.assert_array_equal(getattr(derived, field), getattr(rebuilt, field))
        np.testing.assert_array_equal(derived.scaled.X, rebuilt.scaled.X)
        assert derived.X.flags.f_contiguous
    with pytest.raises(ValueError, match="positive"):
        plain.weighted(np.array(columns["k"], dtype=float))


def test_a_reference_level_that_moves_is_named():
    columns = {"g": ["a", "b", "c"] * 3, "dose": [1, 2, 5] * 3, "y": range(9)}
    assert not design_of(columns, ["g", "category(dose)"]).notes
    notes = " ".join(design_of(columns, ["g", "category(dose)"], excluded_rows=(1, 4, 7)).notes)
    assert "“a” in “g”, so the reference level is “b”" in notes
    assert "“1” in “dose”, so the reference level is “2”" in notes
