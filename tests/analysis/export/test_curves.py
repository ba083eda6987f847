"""Exported curves, run in their own programs."""

from dataclasses import replace

import numpy as np
import pytest

from analysis.curves.named import CURVES
from analysis.curves.options import CurveOptions
from analysis.export.curve import curve_parts, equation_of
from analysis.export.document import TablePart
from analysis.export.formats import FORMATS
from tests import programs
from tests.analysis.curves.laws import law, study_of, values_of
from tests.building import write_csv

X = np.tile(np.linspace(0, 10, 20), 2)
NOISE = np.random.default_rng(0).normal(0, 0.01, 40)
OTHERS = {"arm": ["a"] * 20 + ['b "2"'] * 20, "batch": [1.5, 2] * 20, "rate": 1 + np.arange(40) % 3}
FALLING = 3 * np.exp(-0.4 * X) - 1 + NOISE


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """For each case its fit, its equation and its data file."""
    cases = [(law(each, X + 0.25) + NOISE, CurveOptions(name=each.name, x="x + 0.25"), {}) for each in CURVES]
    cases += [
        (FALLING, CurveOptions(name="dose-response-4", x="x", group="arm", shared=("hill",)), {}),
        (FALLING, CurveOptions(name="exponential-approach", x="x", group="batch"), {"weights": "rate"}),
        (FALLING, CurveOptions(formula="{a}*exp({k}*x) + {c:=-1}^3"), {"excluded_rows": (2, 3)}),
    ]
    folder, made = tmp_path_factory.mktemp("curves"), []
    for number, (y, curve, spec) in enumerate(cases):
        columns = {"x": X, **OTHERS, "y": y}
        study = study_of(columns, curve, response="y", **spec)
        fit = study.get(study.fitting_curve())
        quoted = columns | {"arm": ['"' + level.replace('"', '""') + '"' for level in OTHERS["arm"]]}
        made.append((fit, equation_of(study.project, fit), write_csv(folder / f"data{number}.csv", quoted)))
    return made


def written(exports, name):
    return [(FORMATS[name].notation(equation).document(), path) for _, equation, path in exports]


def check(exports, results):
    for (fit, _, _), values in zip(exports, results, strict=True):
        np.testing.assert_allclose(values[fit.design.rows - 1], fit.fitted, atol=1e-9)


def test_text(exports):
    texts = (text.partition(" = ")[2] for text, _ in written(exports, "Text"))
    check(exports, [values_of(text, x=X, **OTHERS) for text in texts])


def test_python(exports, tmp_path):
    check(exports, programs.in_python(tmp_path, written(exports, "Python")))


def test_spreadsheet(exports, tmp_path):
    check(exports, programs.in_libreoffice(tmp_path, written(exports, "Spreadsheet")))


def test_r_predicts_the_same_and_its_own_fit_agrees(exports, tmp_path):
    results = programs.in_r(tmp_path, [code for code, _ in written(exports, "R")])
    check(exports, [predicted for predicted, _ in results])
    for (fit, _, _), (_, refitted) in zip(exports, results, strict=True):
        np.testing.assert_allclose(refitted, fit.fitted, atol=1e-6)


def test_latex(exports, tmp_path):
    assert "Output written" in programs.in_pdflatex(tmp_path, [t for t, _ in written(exports, "LaTeX")])


def test_the_report_has_the_curves_tables_or_why_there_are_none():
    """Its parameters stand with the answer, where the window's test of the report finds them."""
    curve = CurveOptions(name="exponential-approach", x="x", group="arm", readings=(0.5,))
    columns = {"x": X, **OTHERS, "y": FALLING}
    parts = curve_parts(study_of(columns, curve))
    titles = [part.sheet.title for part in parts if isinstance(part, TablePart)]
    assert titles == ["Differences between the groups", "x read back from y"]
    (refusal,) = curve_parts(study_of(columns, replace(curve, name="arrhenius")))
    assert "above zero" in refusal.text
