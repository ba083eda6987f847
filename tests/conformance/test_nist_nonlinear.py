"""NIST's 27 certified nonlinear problems, with no starting values."""

import itertools
import json
import re

import numpy as np
import pytest

from tests.building import write_csv

NAMES = """Bennett5 BoxBOD Chwirut1 Chwirut2 DanWood ENSO Eckerle4 Gauss1 Gauss2 Gauss3 Hahn1 Kirby2 Lanczos1
Lanczos2 Lanczos3 MGH09 MGH10 MGH17 Misra1a Misra1b Misra1c Misra1d Nelson Rat42 Rat43
Roszman1 Thurber""".split()  # noqa: SIM905
# The numbers of the parameters of terms that can change places.
LIKE_TERMS = {
    "ENSO": [(4, 5, 6), (7, 8, 9)],
    "Gauss": [(3, 4, 5), (6, 7, 8)],
    "Lanczos": [(1, 2), (3, 4), (5, 6)],
    "MGH17": [(2, 4), (3, 5)],
}


@pytest.fixture(scope="module")
def folder(reference):
    return reference / "nist-nonlinear"


@pytest.fixture(scope="module")
def certified(folder):
    return json.loads((folder / "certified.json").read_text())


def reaches(sse, name, problem):
    return sse < 1e-22 if name == "Lanczos1" else sse == pytest.approx(problem["sse"], rel=1e-9)


def namings(name):
    terms = next((terms for prefix, terms in LIKE_TERMS.items() if name.startswith(prefix)), [])
    for order in itertools.permutations(terms):
        yield {
            f"b{a}": f"b{b}" for a, b in zip(itertools.chain(*terms), itertools.chain(*order), strict=True)
        }


@pytest.mark.parametrize("name", NAMES)
def test_the_certified_values_are_reached(cli, folder, certified, name):
    problem = certified[name]
    fit = cli(
        "fit", folder / f"{name}.csv", "--response", problem["response"], "--formula", problem["formula"]
    )
    assert reaches(fit["sse"], name, problem)

    def certain(key, naming):
        return np.array([problem[key][naming.get(each, each)] for each in fit["coefficient_names"]])

    naming = min(
        namings(name), key=lambda each: np.abs(fit["coefficients"] / certain("values", each) - 1).max()
    )
    np.testing.assert_allclose(fit["coefficients"], certain("values", naming), rtol=1e-7)
    # Rounding Lanczos1's data to floats changes its SSE in the third digit, and the errors with its root.
    rounding = np.sqrt(fit["sse"] / problem["sse"]) if name == "Lanczos1" else 1
    np.testing.assert_allclose(
        fit["standard_errors"], rounding * certain("standard_errors", naming), rtol=1e-5
    )


def test_they_are_reached_under_other_names_and_units(cli, folder, certified, tmp_path):
    random, missed = np.random.default_rng(0), []
    for name in NAMES:
        problem, data = certified[name], np.genfromtxt(folder / f"{name}.csv", delimiter=",", names=True)
        formula = problem["formula"]
        for old, letter in zip(problem["values"], random.permutation(list("pqrstuvwz")), strict=False):
            factor = random.choice([-1, 1]) * 10 ** random.uniform(-5, 5)
            formula = formula.replace(f"{{{old}}}", f"({{{letter}}}*{factor:.3g})")
        units = {column: 2.0 ** random.integers(-15, 15) for column in data.dtype.names if column != "y"}
        for column, unit in units.items():
            formula = re.sub(rf"\b{column}\b", f"(new_{column}/{unit})", formula)
        order = random.permutation(len(data))
        columns = {f"new_{column}": data[column][order] * unit for column, unit in units.items()}
        path = write_csv(tmp_path / "renamed.csv", columns | {"y": data["y"][order]})
        if not reaches(
            cli("fit", path, "--response", problem["response"], "--formula", formula)["sse"], name, problem
        ):
            missed.append(name)
    assert len(missed) <= 2, missed


def test_puromycin(cli, reference):
    path = reference / "real" / "Puromycin.csv"
    for curve in (["--curve", "michaelis-menten", "--x", "conc"], ["--formula", "{Vmax}*conc/({Km} + conc)"]):
        fit = cli("fit", path, "--response", "rate", *curve, "--exclude-rows", "13-23")
        assert fit["coefficient_names"] == ["Vmax", "Km"]
        assert fit["coefficients"] == pytest.approx([212.7, 0.0641], rel=5e-4)
        assert fit["standard_errors"] == pytest.approx([6.95, 0.00828], rel=5e-4)
