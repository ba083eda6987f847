import json

import numpy as np
import pandas as pd
import pytest

from analysis.forward.search import data_of, response_resolution, search
from analysis.outliers.outlier_test import find_outliers
from analysis.outliers.repeats import with_twins
from analysis.outliers.rule import DeletionCurve, clean_size, find_signal
from analysis.work import Work
from tests.building import design_of

SEARCHES = ("forbes", "hawkins", "hbk", "hospitalFS", "loyalty", "loyalty_04", "multiple_regression", "ozone")
SEARCHES += ("stack_loss", "wool", "wool_log")  # every recorded search of stars is decided by ties


def design_from(path):
    return design_of({name: values.to_numpy() for name, values in pd.read_csv(path).items()}, response="y")


def under_each_seed(design):
    return {tuple(find_outliers(design, design.full_model, seed, Work(1)).outliers) for seed in range(1, 21)}


@pytest.mark.parametrize("name", SEARCHES)
def test_the_rule_from_the_recorded_starts(reference, name):
    recorded = json.loads((reference / "fsda" / f"search_{name}.json").read_text())
    design = design_from(reference / "fsda" / "data" / f"{name}.csv")
    data = data_of(design.scaled, design.columns_of(design.full_model))
    runs = recorded["fsr_default"] + recorded["fsr_init_half"]
    runs = [run for run in runs if not run["tie_sensitive"] and not run["rank_deficient"]]
    assert runs
    for run in runs:
        start = np.array(run["initial_subset"]) - 1
        found = search(
            data,
            start,
            run["m_first"],
            response_resolution(design),
            Work(1),
            coefficients=True,
            deletions=True,
        )
        curve = DeletionCurve(np.abs(found.deletion_residuals), design.n, recorded["p"])
        signal = find_signal(curve)
        flagged = with_twins(data, ~found.path.subset(clean_size(curve, signal) if signal else design.n))
        assert (signal, design.rows[flagged].tolist()) == (run["signal_step"], run["outliers_lag0"])


@pytest.mark.parametrize("name", ["stars", "hbk", "forbes", "hawkins", "stack_loss", "ozone"])
def test_the_known_answers_under_twenty_seeds(reference, name):
    known = json.loads((reference / "fsda" / f"search_{name}.json").read_text())["fsr_init_half"][0]
    design = design_from(reference / "fsda" / "data" / f"{name}.csv")
    assert under_each_seed(design) == {tuple(known["outliers_lag0"])}


@pytest.mark.parametrize("name", ["rare_dummies", "exact_fit", "ties"])
def test_the_hard_cases_under_twenty_seeds(reference, name):
    expected = json.loads((reference / "hard" / "expected.json").read_text())[name]["outlier_rows"]
    assert under_each_seed(design_from(reference / "hard" / f"{name}.csv")) == {tuple(expected)}
