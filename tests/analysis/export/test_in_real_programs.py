"""Exports, run in Python, R, LibreOffice and pdflatex. A new kind of model is one line of CASES."""

import csv
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pytest

from analysis.curves.fit import fit_curve
from analysis.curves.options import CurveOptions
from analysis.curves.setup import set_up
from analysis.data.options import ReadOptions
from analysis.export.curve import equation_of
from analysis.export.data_sheet import data_sheet
from analysis.export.equation import Equation
from analysis.export.formats import FORMATS
from analysis.export.tables import write_sheet
from analysis.fitting.fit import fit_model
from analysis.fitting.options import FitOptions
from analysis.fitting.prediction import predict
from analysis.model.error_law import ErrorLaw
from analysis.model.functions import FUNCTIONS
from analysis.model.preparation import ComputedColumn, CorrectCell, ReferenceLevel, TimeTrend, TreatAsCategory
from analysis.model.spec import ModelSpec, Term
from analysis.project.opening import open_source
from analysis.work import Work
from tests import programs
from tests.awkward import design_for

ROWS = 48
TOLERANCE = 1e-9


@dataclass
class Case:
    terms: list[str]
    spec: dict = field(default_factory=dict)
    edits: tuple = ()
    method: str = "ols"
    back: object = None  # from the response's scale to the column's
    curve: CurveOptions | None = None
    found: bool = False  # by the recommendation, which gives it a guard and weights of its own
    misread_by: tuple = ()  # the programs that cannot get these values from the original file


def case(*terms, edits=(), method="ols", back=None, found=False, misread_by=(), **spec):
    return Case(list(terms), {"response": "y"} | spec, edits, method, back, None, found, misread_by)


def curve(response="signal", weights=None, excluded_rows=(), back=None, **options):
    spec = {"response": response, "weights": weights, "excluded_rows": excluded_rows}
    return Case([], spec, back=back, curve=CurveOptions(**options))


BOTH = ("Python", "Spreadsheet")
CASES = {
    "the constant alone": case(),
    "precedence": case("-a^2", "(-a)^3", "2^-b", "b^2^0.5", "a - (b - row)/7", "max(a, log2(b))*pi/e"),
    "logic": case("(a > 0) + (b < 1.5)", "not a > 0 and b > 1.2 or a > 1", "gaps > 0"),
    "functions": case(" + ".join(f"{name}(b/3)" for name, each in FUNCTIONS.items() if each.arity == 1)),
    "clamps": case("min(max(a, -0.5), 0.7)", "log(max(b, 1.25))", "max(gaps - 0.2, 0)"),
    "categories": case("g", "g*a", 'b*(g != "U")', edits=(ReferenceLevel("g", "u"),)),
    "no constant": case("g", "a", intercept=False),
    "an aliased term": case("a", "2*a", "b"),
    "numbers as a category": case("dose", "dose*a", edits=(TreatAsCategory("dose"),)),
    "category(x)": case("category(dose)", "category(w)*a", "w*b", "category(visit)"),
    "a found form": case("log(b)", "max(a - 0.5, 0)", "category(w)", "g", response="log(y)", found=True),
    "a found reciprocal": case(
        "a", "gaps^2", response="1/y", weights="w", weight_kind="frequency", found=True
    ),
    "dates as a category": case("visit", edits=(TreatAsCategory("visit"),)),
    "computed columns": case(
        "twice",
        "trend^3",
        edits=(
            ComputedColumn("once", "a - b"),
            ComputedColumn("twice", "sin(once*once)"),
            TimeTrend("trend"),
        ),
    ),
    "a corrected cell": case("a", edits=(CorrectCell("a", 3, 7.5),), misread_by=BOTH),
    "weights": case("a", "g", weights="w", excluded_rows=(2, 3, 9)),
    "standard deviations": case("a", weights="w", weight_kind="sd"),
    "frequencies": case("a", "g", weights="w", weight_kind="frequency", excluded_rows=(5,)),
    "a robust fit": case("a", "b", method="huber"),
    "log(y)": case("a", "g", response="log(y)", back=np.exp),
    "log10(y)": case("a", response="log10(y)", back=lambda fitted: 10**fitted),
    "sqrt(y)": case("a", "g", response="sqrt(y)", back=lambda fitted: np.maximum(fitted, 0) ** 2),
    "1/y": case("a", response="1/y", back=np.reciprocal),
    "another response": case("a", response="y/b"),
    "a formula": curve(formula="{top} - {a}*exp({k}*b) + {c}*a"),
    "a formula with a fixed parameter": curve(formula="{a}*b^{k:=-2} + {c}*row/100 - {d}", weights="w"),
    "a formula for log(y)": curve("log(signal)", formula="log({a}*b/({k} + b))", back=np.exp),
    "a formula with the row": curve(formula="{a}*b^{k} + {c}*row", excluded_rows=(2, 7)),
    "a named curve": curve(name="michaelis-menten", x="b", weights="1/signal^2"),
    "curves by group": curve(formula="{top}*b/({k} + b)", group="arm", shared=("k",)),
    "curves by a number": curve(name="michaelis-menten", x="b", group="dose"),
    "large whole numbers": case("people*area"),
    "marks for missing": case("marked", misread_by=("Python",)),
    "percentages": case("share", misread_by=("Python",)),
    "padded and mistyped levels": case("arm"),
    "T and F": case("sex"),
    "TRUE and FALSE": case("smoker", "lower"),
    "postcodes": case("zip"),
    "signs as levels": case("result", misread_by=("Spreadsheet",)),
    "ISO dates": case("iso", '(iso - "2024-02-01")^2', "moment"),
    "dates with the day first": case("british"),
    "dates as digits": case("date", "start date"),
    "times of day": case("clock", "sin(clock)", "twelve"),
    "minutes": case("lap"),
    "minutes beside hours": case("race", misread_by=("Spreadsheet",)),
    "times as a category": case("shift", edits=(TreatAsCategory("shift"),)),
    "awkward names": case("lambda", "data", '`a"b\\`', "温度", "`Δθ (µm², °C)`", "kind"),
}


def write_table(path):
    random = np.random.default_rng(8)

    def pick(*choices):
        return random.permutation(np.resize(choices, ROWS)).tolist()

    def whole(low, high):
        return random.integers(low, high, ROWS).tolist()

    def days(form):
        return [f"{np.datetime64('2024-01-01').item().fromordinal(738_886 + n):{form}}" for n in whole(0, 90)]

    names = ("a", "lambda", "data", 'a"b\\', "温度", "Δθ (µm², °C)")
    columns = {name: random.normal(size=ROWS).round(4) for name in names}
    columns |= {
        "b": random.uniform(1, 2, ROWS).round(4),
        "y": random.lognormal(size=ROWS).round(4),
        "w": whole(1, 4),
        "g": pick("u", "U", "w's"),
        "dose": pick(-1, 1 / 3, 2),
        "gaps": pick("", 0.5, -1, 2, 0.25),
        "people": whole(10**5, 10**6),
        "area": whole(10**4, 10**5),
        "marked": pick(".", "n/a", 1.5, 2, 3.25, 4, 7, 9),
        "share": [f"{n}%" for n in whole(1, 99)],
        "arm": ["TREATED", "treated.", *pick("treated", "treated ", " control", "control")[2:]],
        "sex": pick("T", "F"),
        "smoker": pick("TRUE", "FALSE"),
        "lower": pick("true", "false", "true", ""),
        "zip": pick("08123", "90210", "00501"),
        "result": pick("+ve", "-ve"),
        "kind": pick("<b>", 'a"b', "α-β", "Łódź é", "東京", "50% & more"),
        "iso": days("%Y-%m-%d"),
        "moment": [
            f"{day} {hour:02}:30:15" for day, hour in zip(days("%Y-%m-%d"), whole(0, 24), strict=True)
        ],
        "visit": pick("2024-01-05", "2024-02-20", "2024-03-15"),
        "british": days("%d/%m/%Y"),
        "date": days("%Y%m%d"),
        "start date": whole(45_000, 45_300),
        "clock": [f"{n // 60}:{n % 60:02}" for n in whole(0, 1440)],
        "twelve": pick("1:45 PM", "12:10 AM", "9:05 AM", "12:30 PM"),
        "lap": [f"{n // 600}:{n % 600 / 10:04.1f}" for n in whole(600, 3000)],
        "race": pick("55:30", "58:12", "1:01:10", "1:05:00"),
        "shift": pick("6:20", "14:20", "22:20"),
    }
    columns["signal"] = (9 * columns["b"] / (1.5 + columns["b"]) + random.normal(0, 0.02, ROWS)).round(4)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


@dataclass
class Fitted:
    equation: Equation
    expected: np.ndarray  # for every row of the table; NaN where the model says nothing
    fitted: np.ndarray | None  # on the rows and the scale of the fit, if R can repeat it
    original: Path
    exported: Path

    def written(self, name):
        return FORMATS[name].notation(self.equation).document()


def fitted_case(each, opened, original, exported):
    spec = ModelSpec(terms=tuple(map(Term, each.terms)), **each.spec)
    project = replace(opened, model=spec, edits=each.edits, fit=FitOptions(method=each.method))
    design = design_for(project)
    if each.found:  # from the middle of the data, so that the guard acts on the other rows
        design = design.keeping(np.abs(design.table.column("a").values[design.rows - 1]) < 1)
        found = frozenset(design.texts(design.full_model))
        design = replace(design, weights=1.0 + design.rows % 3, errors=ErrorLaw(4.0), found=found)
    if each.curve:
        fit = fit_curve(set_up(design.table, spec, each.curve, Work()), project.fit, project.seed, Work())
        expected = fit.at(design.table)[0]
    else:
        fit = fit_model(design, design.full_model, project.fit, project.seed, Work())
        expected = design.matrix_for(design.full_model, design.table) @ np.nan_to_num(fit.coefficients)
    if each.found:
        estimates = predict(fit, design.table).estimates
        assert estimates.held.any()
        expected = estimates.values
    write_sheet(data_sheet(project, design.table, design.rows, ()), exported, Work())
    equation = equation_of(project, fit)
    fitted = fit.fitted if each.method == "ols" else None
    return Fitted(equation, each.back(expected) if each.back else expected, fitted, original, exported)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    original = write_table(folder / "original.csv")
    opened = open_source(str(original), ReadOptions(), Work())
    return {
        name: fitted_case(each, opened, original, folder / f"{number}.csv")
        for number, (name, each) in enumerate(CASES.items())
    }


def assert_agree(found):
    """From {label: (theirs, ours)}. Names every case that fails."""
    wrong = {
        label: (theirs[:4], ours[:4])
        for label, (theirs, ours) in found.items()
        if theirs.shape != ours.shape or not np.allclose(theirs, ours, TOLERANCE, TOLERANCE, equal_nan=True)
    }
    assert not wrong, "\n".join(map(str, wrong.items()))
    assert all(np.isfinite(ours).sum() > ROWS / 2 for _, ours in found.values())


@pytest.mark.parametrize(
    ("notation", "run"), [("Python", programs.in_python), ("Spreadsheet", programs.in_libreoffice)]
)
def test_code_predicts_from_the_users_file_and_from_our_export(models, tmp_path, notation, run):
    jobs = [(name, model.exported) for name, model in models.items()]
    jobs += [
        (name, model.original) for name, model in models.items() if notation not in CASES[name].misread_by
    ]
    results = run(tmp_path, [(models[name].written(notation), path) for name, path in jobs])
    assert_agree(
        {
            (name, path.name): (values, models[name].expected)
            for (name, path), values in zip(jobs, results, strict=True)
        }
    )


def test_r_predicts_and_fits_as_we_do(models, tmp_path):
    results = programs.in_r(tmp_path, [model.written("R") for model in models.values()])
    found = {}
    for (name, model), (predicted, fitted) in zip(models.items(), results, strict=True):
        found[name, "function"] = predicted, model.expected
        if model.fitted is not None:
            found[name, "fit"] = fitted, model.fitted
    assert_agree(found)


def test_pdflatex_sets_every_model(models, tmp_path):
    blocks = [model.written("LaTeX") for model in models.values()]
    latex = FORMATS["LaTeX"].notation(models["weights"].equation)
    letters = (chr(code) for span in (range(1, 0x500), range(0x2000, 0x2300)) for code in span)
    blocks += [f"${latex.column(letter).text}$" for letter in letters]
    assert "Output written" in programs.in_pdflatex(tmp_path, blocks)


def test_python_reads_numbers_with_units_and_marks(tmp_path):
    rng, original = np.random.default_rng(0), tmp_path / "original.csv"
    lines = ["share;cost;weight;y"]
    for share, cost, weight, y in rng.normal(size=(ROWS, 4)):
        money = f"${abs(cost) * 5e3:,.2f}"
        cells = (
            f"{30 * share:.1f}%",
            f"({money})" if cost < 0 else money,
            f"{weight:.2f} kg".replace(".", ","),
        )
        lines.append(";".join([*cells, f"{y:.4f}"]))
    with original.open("w", newline="") as file:
        csv.writer(file).writerows(line.split(";") for line in [*lines, "5%;;1,5 kg;1.0"])
    opened, case = (
        open_source(str(original), ReadOptions(), Work()),
        Case(["share", "cost", "weight"], {"response": "y"}),
    )
    model = fitted_case(case, opened, original, tmp_path / "exported.csv")
    jobs = [(model.written("Python"), path) for path in (model.original, model.exported)]
    assert_agree(
        {
            path: (values, model.expected)
            for (_, path), values in zip(jobs, programs.in_python(tmp_path, jobs), strict=True)
        }
    )
