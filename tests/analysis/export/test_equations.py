from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from analysis.data.table import Column
from analysis.errors import InputError
from analysis.export.data_sheet import data_sheet
from analysis.export.equation import Equation
from analysis.export.formats import FORMATS
from analysis.model.evaluation import evaluate
from analysis.model.expression import parse
from analysis.model.functions import FUNCTIONS
from analysis.model.preparation import ComputedColumn, ReferenceLevel, Rename, TimeTrend, TreatAsCategory
from tests.awkward import NAMES, awkward_project, design_for, with_columns
from tests.building import project_of

ROWS = 60
TERMS = [
    "-a^2",
    "(-a)^3",
    "2^-b",
    "b^2^0.5",
    "a - (b - row)/7",
    "(a > 0) + (b < 1.5)",
    "not a > 0 and b > 1.2 or a > 1",
    "max(a, log2(b))*pi/e",
    "floor(3*a)",
    "g",
    'b*(g != "U")',
    "g*a",
    "dose",
    "day",
    '(day - "2020-03-01")^2/1000',
    "lambda",
    "data",
    "twice removed",
    "trend^3/1000",
]


def rich_project(terms=TERMS, **spec):
    random = np.random.default_rng(2)
    columns = {name: random.normal(size=ROWS).round(4) for name in ("a", "lambda", "old", "y")}
    columns |= {
        "b": random.uniform(1, 2, ROWS).round(4),
        "g": random.choice(["u", "U", "w's"], ROWS).tolist(),
    }
    columns |= {"dose": random.choice([-1, 0.5, 2], ROWS), "w": random.integers(1, 4, ROWS)}
    project = project_of(columns, terms, response="exp(y)/2", **spec)
    edits = (
        Rename("data", "old"),
        TreatAsCategory("dose"),
        ReferenceLevel("g", "u"),
        ComputedColumn("once", "a - b"),
        ComputedColumn("twice removed", "sin(once*once)"),
        TimeTrend("trend"),
    )
    days = Column("day", "date", 18_300.0 + random.permutation(ROWS))
    return replace(with_columns(project, days), edits=edits)


def equation_of(project, coefficients=None):
    design = design_for(project)
    if coefficients is None:
        root = np.ones(design.n) if design.weights is None else np.sqrt(design.weights)
        coefficients = np.linalg.lstsq(design.X * root[:, None], design.y * root)[0]
    return Equation(project, design, design.full_model, np.array(coefficients, dtype=float))


def written(name, equation):
    return FORMATS[name].notation(equation).document()


def sheet_of(equation):
    """As the user's file has it: with no computed column."""
    sheet = data_sheet(equation.project, equation.design.table, equation.design.rows, ())
    return replace(sheet, fields=sheet.fields[: len(equation.project.table.columns)])


def predictions(equation, **changes):
    namespace = {}
    exec(source := written("Python", equation), namespace)
    data = {field.heading: field.values for field in sheet_of(equation).fields} | changes
    rows = [np.arange(1, equation.design.table.row_count + 1)] * ("data, row" in source)
    with np.errstate(all="ignore"):
        return namespace["predict"](data, *rows)


@pytest.mark.parametrize("project", [rich_project(), rich_project(intercept=False), awkward_project()])
def test_the_python_function_reproduces_the_fitted_values(project):
    equation = equation_of(project)
    np.testing.assert_allclose(predictions(equation), equation.design.X @ equation.coefficients, atol=1e-11)


def test_the_python_function_does_not_guess_at_unknown_levels_or_missing_values():
    equation = equation_of(rich_project(["g", "a > 0"]))
    predicted = predictions(equation, g=["u", "typo", "U"], a=[1, 1, np.nan])
    assert np.isnan(predicted).tolist() == [False, True, True]


def expressions():
    operators = st.sampled_from(["+", "-", "*", "/", "^", "<", "==", ">=", "and", "or"])
    single = st.sampled_from(
        [name for name, function in FUNCTIONS.items() if function.arity == 1] + ["-", "not"]
    )
    return st.recursive(
        st.sampled_from(["a", "b", "row", "2", "0.5", "pi"]),
        lambda inner: (
            st.builds("({}) {} ({})".format, inner, operators, inner)
            | st.builds("{}({})".format, single, inner)
        ),
        max_leaves=8,
    )


@given(expressions())
def test_any_expression_keeps_its_meaning_as_text_and_as_python(text):
    try:
        equation = equation_of(rich_project([text], intercept=False), [-0.1])
    except InputError:
        assume(False)
    design = equation.design
    again = evaluate(parse(written("Text", equation).partition(" = ")[2], design.table), design.table)
    for values in (again, np.broadcast_to(predictions(equation), ROWS)):
        np.testing.assert_allclose(values[design.rows - 1], -0.1 * design.X[:, 0], rtol=1e-13)


@pytest.mark.parametrize(
    ("term", "formula"),
    [
        ("-a^2", "2*(-(A2^2))"),
        ("b^a^2", "2*E2^(A2^2)"),
        ("log(b) + log2(b)", "2*(LN(E2)+LOG(E2,2))"),
        ("(a > 0) < b", "2*IF(IF(A2>0,1,0)<E2,1,0)"),
        ('g == "U"', '2*IF(EXACT(TRIM(F2),"U"),1,0)'),
        ("twice removed", "2*SIN((A2-E2)*(A2-E2))"),
        ("trend", "2*((ROW()-1)-31)"),
        ('day > "1970-01-11"', "2*IF(I2-DATE(1970,1,1)>10,1,0)"),
    ],
)
def test_the_spreadsheet_formula_minds_its_own_precedence(term, formula):
    text = written("Spreadsheet", equation_of(rich_project([term], intercept=False), [2]))
    assert text == f"={formula}" or text.endswith(f",{formula},NA())")


def test_a_formula_too_long_for_a_cell_is_refused():
    project = rich_project(["c40"])
    doubling = [ComputedColumn(f"c{k + 1}", f"(c{k} + c{k})/2") for k in range(40)]
    with pytest.raises(InputError, match="the limit is 8,192"):
        written("Spreadsheet", equation_of(replace(project, edits=(ComputedColumn("c0", "a"), *doubling))))


@pytest.mark.parametrize("name", ["Text", "LaTeX", "Python", "Spreadsheet"])
def test_coefficients_keep_every_digit_and_aliased_terms_are_left_out(name):
    text = written(name, equation_of(rich_project(["a", "2*a"]), [0.1 + 0.2, -1 / 3, np.nan]))
    assert (
        "0.30000000000000004" in text
        and "0.3333333333333333" in text
        and "nan" not in text.lower().replace("np.nan", "")
    )


def test_latex_sets_mathematics_as_mathematics_and_names_as_text():
    text = written("LaTeX", equation_of(rich_project(["(a/b)^2", "sqrt(once + 9)"]), [1.5e-7, -2, 3]))
    assert text.splitlines()[1:5] == [
        r"\frac{\exp\left(\text{y}\right)}{2} &= 1.5 \times 10^{-7} \\",
        r"&\quad - 2 \cdot \left(\frac{\text{a}}{\text{b}}\right)^{2} \\",
        r"&\quad + 3 \cdot \sqrt{\text{once} + 9} \\",
        r"\text{once} &= \text{a} - \text{b}",
    ]
    text = written("LaTeX", equation_of(project_of({r"\input{x}_%": [1, 2, 4], "y": [1, 3, 2]})))
    assert r"\text{\textbackslash{}input\{x\}\_\%}" in text


def test_latex_names_greek_letters_and_accents():
    text = written("LaTeX", equation_of(project_of({"Δθ µm² é": [1, 2, 4], "y": [1, 3, 2]})))
    assert r"\text{$\Delta$$\theta$ $\mu$m\textsuperscript{2} \'{e}}" in text


def test_awkward_names_stay_text_in_every_notation():
    equation = equation_of(awkward_project())
    expected = {
        "Text": ["`<b>x</b>`", "`=1+1`", '`a"b`', "温度", '== "a""b"'],
        "LaTeX": [
            r"\textless{}b\textgreater{}x",
            r"\text{=1+1}",
            r"a\texttt{\char34}b",
            "% w_{1} stands for 温度",
            r"y \&",
        ],
        "Python": [f"data[{name!r}]" for name in NAMES],
        "R": ["`<b>x</b>`", "`=1+1`", r'"a\"b"', "`温度`"],
        "Spreadsheet": [f'EXACT(TRIM(E2),"{text}")' for text in ("<b>x</b>", "=1+1", 'a""b', "温度")],
    }
    for name in FORMATS:
        text = written(name, equation)
        assert all(part in text for part in expected[name]), text
