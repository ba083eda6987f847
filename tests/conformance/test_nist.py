"""NIST's certified problems, through the command line with default settings. `-s` prints the digits."""

import json

import pytest

from tests.reference.least_squares import correct_digits

PROBLEMS = [
    "Norris",
    "Pontius",
    "NoInt1",
    "NoInt2",
    "Filip",
    "Longley",
    *(f"Wampler{k}" for k in range(1, 6)),
]
FIELDS = ("coefficients", "standard_errors", "residual_sd", "r_squared")


@pytest.mark.parametrize("name", PROBLEMS)
def test_thirteen_digits(cli, reference, name):
    certified = json.loads((reference / "nist" / "certified.json").read_text())[name]
    flags = [f"--term={term}" for term in certified["terms"]] + ["--no-intercept"] * (
        not certified["intercept"]
    )
    result = cli("fit", reference / "nist" / f"{name}.csv", "--response", "y", *flags, "--compare-solvers")
    digits = [correct_digits(result[field], certified[field]) for field in FIELDS]
    others = [
        correct_digits(each["coefficients"], certified["coefficients"]) for each in result["solvers"][1:]
    ]
    print("|", name, *(f"| {max(each, 0):.1f}" for each in digits + others), "|")
    assert min(digits) >= 13
