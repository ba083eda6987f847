"""The forward search against FSDA, from the starts that FSDA recorded."""

import functools
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from analysis.fitting.robust.starts import robust_start
from analysis.forward.added_t import added_t
from analysis.forward.fan import fan
from analysis.forward.monitor import monitor
from analysis.forward.options import ForwardOptions
from analysis.forward.search import data_of, response_resolution, search
from analysis.kernels.search.elemental import fit_subsets, fitting_room
from analysis.work import Work, final
from tests.building import columns_of, design_of

SEARCHES = ["forbes", "hawkins", "hbk", "hospitalFS", "loyalty", "loyalty_04", "multiple_regression", "ozone"]
SEARCHES += ["stack_loss", "stars", "wool", "wool_log"]


def recorded(reference, name):
    return json.loads((reference / "fsda" / f"{name}.json").read_text())


def design_named(reference, name, **spec):
    values = np.loadtxt(reference / "fsda" / "data" / f"{name}.csv", delimiter=",", skiprows=1)
    return design_of(columns_of(values[:, :-1], values[:, -1]), **spec)


def positions(numbers):
    return np.array(numbers, dtype=np.int64) - 1


def model_of(columns):
    return tuple(column - 1 for column in columns)


def by_step(lists):
    return [tuple(sorted(rows)) for rows in lists]


def is_flagged(case):
    return case["tie_sensitive"] or case["rank_deficient"]


@functools.cache
def ozone_search(reference, size):
    cases = recorded(reference, f"cp_ozone_p{size}")["models"]
    starts = {model_of(case["columns"]): positions(case["initial_subset"]) for case in cases}
    design = design_named(reference, "ozone")
    return final(monitor(design, ForwardOptions(sizes=(size,)), 1, Work(), starts)).searches[0]


@pytest.mark.parametrize("size", [4, 5, 6])
def test_ozone_trajectories(reference, size):
    expected, found = recorded(reference, f"cp_ozone_p{size}"), ozone_search(reference, size)
    assert found.m[0] == expected["m_first"]
    assert found.models == [model_of(case["columns"]) for case in expected["models"]]
    for index, case in enumerate(expected["models"]):
        steps = slice(-1, None) if is_flagged(case) else slice(None)
        assert_allclose(found.cp[index, steps], case["cp"][steps], rtol=1e-8, atol=1e-8)
        if size == 4 and not is_flagged(case):  # recorded for this size only
            assert found.trajectory(index).moves()[0][1:] == by_step(case["entering"])


@pytest.mark.parametrize("size", [4, 5, 6])
def test_ozone_shortlists_and_thresholds(reference, size):
    expected, found = recorded(reference, "cp_ozone_seeds")["sizes"][str(size)], ozone_search(reference, size)
    first_seed = expected["seeds"][0]
    assert {found.models[index] for index in found.shortlist} == set(map(model_of, first_seed["selected"]))
    assert found.threshold == pytest.approx(expected["threshold_from_band"], rel=1e-9)
    assert len(found.rejected) == first_seed["n_above_band_threshold"]


@pytest.mark.parametrize("name", SEARCHES)
def test_monitoring(reference, name):
    expected, design = recorded(reference, f"search_{name}")["monitoring"], design_named(reference, name)
    columns, start = design.columns_of(design.full_model), positions(expected["initial_subset"])
    data, resolution = data_of(design.scaled, columns), response_resolution(design)
    found = search(data, start, expected["m_first"], resolution, Work(), coefficients=True, deletions=True)
    steps = slice(-1, None) if is_flagged(expected) else slice(None)
    coefficients = design.scaled.coefficients(columns, found.coefficients)
    assert_allclose(coefficients[steps], expected["beta"][steps], rtol=1e-8, atol=1e-9)
    assert_allclose(found.variance[steps] * design.scaled.y_scale**2, expected["s2"][steps], rtol=1e-8)
    assert_allclose(found.deletion_residuals[steps], expected["mdr_signed"][steps], rtol=1e-8)
    if not is_flagged(expected):
        entered, left = found.path.moves(expected["m_first"] + 1, design.rows)
        assert entered == by_step(expected["entering"])
        assert left == by_step(expected["leaving"])


@pytest.mark.parametrize("name", SEARCHES)
@pytest.mark.parametrize("method", ["lms", "lts"])
def test_starts(reference, name, method):
    case, design = recorded(reference, f"search_{name}"), design_named(reference, name)
    expected, columns = case["lxs"][method], design.columns_of(design.full_model)
    data = data_of(design.scaled, columns)
    subsets, fits = positions([expected["subset"]]), np.empty((1, len(columns)))
    fit_subsets(data, subsets, False, 0, 0, fits, fitting_room(design.n, subsets), Work().stop)
    assert_allclose(design.scaled.coefficients(columns, fits[0]), expected["beta"], rtol=1e-8, atol=1e-9)
    if "LXS with all subsets" not in case["how"]:
        return  # FSDA's random subsets cannot be drawn again
    start = robust_start(data, expected["h"], method == "lts", 0, 1, response_resolution(design), Work())
    smallest = np.sort(np.abs(design.y - design.X @ expected["beta"]))[: expected["h"]]
    objective = smallest[-1] if method == "lms" else np.sqrt(np.mean(smallest**2))
    assert start.objective * design.scaled.y_scale == pytest.approx(objective, rel=1e-7)
    assert (start.rows + 1).tolist() == sorted(expected["subset"])


@pytest.mark.parametrize("name", ["multiple_regression", "ozone"])
def test_added_t(reference, name):
    expected, design = recorded(reference, "added_t")["cases"][name], design_named(reference, name)
    starts = {case["column"] - 1: positions(case["initial_subset"]) for case in expected["columns"]}
    found = added_t(design, design.full_model, 1, Work(), starts)
    assert found.m[0] == expected["m_first"]
    for t, case in zip(found.t, expected["columns"], strict=True):
        steps = slice(-1, None) if is_flagged(case) else slice(None)
        assert_allclose(t[steps], case["t"][steps], rtol=1e-8)


@pytest.mark.parametrize(("name", "best"), [("wool", [0]), ("poison", [-1, -0.5]), ("loyalty", [0.4])])
def test_fan(reference, name, best):
    expected = recorded(reference, "fan")["cases"][name]
    design = design_named(reference, name, intercept=name != "poison")
    starts = {case["lambda"]: positions(case["initial_subset"]) for case in expected["searches"]}
    found = fan(design, design.full_model, 1, Work(), tuple(starts), starts)
    assert found.m[0] == expected["m_first"]
    for scores, case in zip(found.scores, expected["searches"], strict=True):
        steps = slice(-1, None) if is_flagged(case) else slice(None)
        assert_allclose(scores[steps], np.array(case["score"], dtype=float)[steps], rtol=1e-8, atol=1e-8)
    assert found.best_power in best
    assert not found.notes
