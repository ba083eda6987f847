import itertools
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import fdtr

from analysis.errors import Cancelled, InputError
from analysis.forward.cp_curves import follow_model
from analysis.forward.cp_envelopes import cp_envelope, f_quantiles
from analysis.forward.monitor import estimate_seconds, monitor
from analysis.forward.options import ForwardOptions
from analysis.forward.sheets import entering_sheet, rejected_sheet, shortlist_sheet, trajectory_sheet
from analysis.work import Work, final
from tests.building import columns_of, design_of
from tests.reference.forward_search import fit, plain_criteria


def sample(n=60, terms=5, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, terms)) + rng.normal(size=(n, 1))
    y = 3 + 2 * X[:, 0] - X[:, 1] + 0.5 * rng.normal(size=n)
    y[:3] += 3
    return columns_of(X, y)


def monitored(design, threads=1, **options):
    return final(monitor(design, ForwardOptions(**options), 1, Work(threads)))


def of_size(design, size, **options):
    return monitored(design, sizes=(size,), **options).searches[0]


def with_weights():
    return design_of(sample() | {"w": np.random.default_rng(1).uniform(0.2, 5, 60)}, weights="w")


def with_rare_levels():
    return design_of(sample(terms=3) | {"g": ["c", "a", "b", "b", *"d" * 56]})


@pytest.mark.parametrize(
    ("design", "size"),
    [
        (design_of(sample()), 3),
        (design_of(sample(), intercept=False), 2),
        (with_weights(), 3),
        (with_rare_levels(), 2),
        (with_rare_levels(), 5),
        (design_of(sample(), ["x1", "x2", "x3", "x4", "x1 - x2/3"]), 2),
    ],
)
def test_cp_and_aic_are_those_of_the_plain_search(design, size):
    found = of_size(design, size)
    weights = np.ones(design.n) if design.weights is None else design.weights
    X, y = design.X * np.sqrt(weights)[:, None], design.y * np.sqrt(weights)
    assert len(found.models) >= 3
    for index, model in enumerate(found.models):
        trajectory = found.trajectory(index)
        cp, aic = plain_criteria(X, y, design.columns_of(model), trajectory.start - 1, found.m[0])
        assert_allclose(trajectory.cp, cp, rtol=1e-8)
        assert_allclose(
            trajectory.aic, aic - [np.log(weights[trajectory.subset(m)]).sum() for m in found.m], rtol=1e-8
        )


@pytest.mark.parametrize(
    ("final_steps", "steps", "keep"), [(0.2, 12, 3), (5, 5, 1), (0.001, 1, 4), (999, 48, 2)]
)
def test_shortlist_and_rejected_models(final_steps, steps, keep):
    found = of_size(design_of(sample(terms=8)), 4, final_steps=final_steps, keep=keep, first_step=13)
    window = found.cp[:, -steps:]
    assert found.final_steps == steps
    assert set(found.shortlist) == set(np.argsort(window, axis=0)[:keep].ravel())
    assert (np.diff(found.cp[found.shortlist, -1]) >= 0).all()
    assert fdtr(5, 51, (found.threshold + 1) / 5) == pytest.approx(0.99999, abs=1e-12)
    assert_array_equal(found.rejected, np.flatnonzero(window.min(axis=1) > found.threshold))


def test_all_final_steps_list_every_model():
    found = of_size(design_of(sample()), 3, final_steps="all")
    assert (len(found.shortlist), len(found.rejected)) == (10, 0)


@pytest.mark.parametrize("numerator", [1, 6, 150])
@pytest.mark.parametrize("quantile", [0.025, 0.5, 0.99999])
def test_f_quantiles_invert_the_distribution(numerator, quantile):
    freedom = np.unique(np.geomspace(1, 2e6, 300).astype(np.int64))
    assert_allclose(fdtr(numerator, freedom, f_quantiles(quantile, numerator, freedom)), quantile, rtol=1e-9)


def test_envelopes_are_empty_without_degrees_of_freedom():
    assert np.isnan(cp_envelope(0.5, np.array([9, 10, 11]), 4, 10)).tolist() == [True, True, False]


def test_pruning_skips_the_submodels_of_rejected_models_and_changes_no_other():
    design = design_of(sample())
    larger, smaller = monitored(design, sizes=(3, 4)).searches
    rejected = [set(larger.models[index]) for index in larger.rejected]
    every = monitored(design, sizes=(3, 4), prune=False).searches[1]
    assert smaller.models == [model for model in every.models if not any(set(model) < r for r in rejected)]
    assert smaller.skipped == 10 - len(smaller.models) > 0
    assert_array_equal(smaller.cp, every.cp[[every.models.index(model) for model in smaller.models]])


def test_skipping_named_models():
    design = design_of(sample(), ["x1", "x2", "x3", "x4 * x5"], ["x1"])
    result = monitored(design, sizes=(3, 2), skip=("X4*x5; x3",))
    assert [found.models for found in result.searches] == [[(0, 1)], []]
    assert len(result.searches) == len(result.sizes) and result.searches[-1].complete
    assert "skipped 2 models as asked" in result.notes[0]


def test_snapshots_grow_and_never_change():
    work = Work(2)
    snapshots = list(monitor(design_of(sample(terms=11)), ForwardOptions(sizes=(5,)), 1, work))
    last = snapshots[-1].searches[0]
    assert len(snapshots) > 1
    assert [each.searches[0].complete for each in snapshots] == [False] * (len(snapshots) - 1) + [True]
    for found in (snapshot.searches[0] for snapshot in snapshots):
        assert found.models == last.models[: len(found.cp)]
        assert_array_equal(found.cp, last.cp[: len(found.models)])
        assert found.shortlist.max() < len(found.models)
    assert work.fraction == pytest.approx(1)


def test_cancelling_ends_the_snapshots():
    work = Work(2)
    snapshots = monitor(design_of(sample(terms=12)), ForwardOptions(sizes=(6,)), 1, work)
    next(snapshots)
    work.cancel()
    with pytest.raises(Cancelled):
        next(snapshots)


@pytest.mark.parametrize("n", [60, 3_000])
def test_threads_change_nothing(n):
    design = design_of(sample(n, terms=4))
    one, three = (monitored(design, threads, sizes=(4, 5)).searches for threads in (1, 3))
    for alone, shared in zip(one, three, strict=True):
        assert_array_equal(alone.cp, shared.cp)
        assert_array_equal(alone.shortlist, shared.shortlist)


@pytest.mark.parametrize("decimals", [0, 8])  # whole numbers are full of ties
def test_units_and_origins_change_nothing(decimals):
    columns = {name: np.round(2 * values, decimals) for name, values in sample().items()}
    units = [(1e-9 / 3, 0), (-0.7, 11.3), (1e12 / 7, 0), (1, 1e6), (1.8, 32), (0.01, 273.15)]
    converted = {name: a * values + b for (name, values), (a, b) in zip(columns.items(), units, strict=True)}
    plain, other = of_size(design_of(columns), 3), of_size(design_of(converted), 3)
    assert_allclose(other.cp, plain.cp, rtol=1e-6)
    assert_allclose(other.aic, plain.aic + 2 * plain.m * np.log(0.01), rtol=1e-6)
    assert [other.trajectory(i).moves() for i in range(10)] == [
        plain.trajectory(i).moves() for i in range(10)
    ]


def test_the_scale_of_relative_weights_changes_nothing():
    design = with_weights()
    plain, heavy = of_size(design, 3), of_size(replace(design, weights=design.weights * 1e7 / 3), 3)
    assert_allclose(heavy.cp, plain.cp, rtol=1e-8)
    assert_allclose(heavy.aic, plain.aic, rtol=1e-8)


def test_frequency_weights_are_repeated_rows():
    columns, counts = sample(30), np.arange(30) % 3 + 1
    weighted = of_size(design_of(columns | {"f": counts}, weights="f", weight_kind="frequency"), 3)
    repeated = of_size(design_of({name: np.repeat(values, counts) for name, values in columns.items()}), 3)
    assert_array_equal(weighted.cp, repeated.cp)
    assert weighted.trajectory(0).entered(60).max() <= 30


@pytest.mark.parametrize("name", ["y", "x1"])
def test_a_gross_error_harms_no_other_row(name):
    trajectories = []
    for error in (1e3, 1e12):
        columns = sample()
        columns[name][30] = error
        trajectories.append(follow_model(design_of(columns), (0, 1), ForwardOptions(), 1, Work()))
    large, gross = trajectories
    assert gross.entered(60).tolist() == [31]
    assert_allclose(gross.cp[:-1], large.cp[:-1], rtol=1e-10)
    assert_allclose(gross.coefficients[:-1], large.coefficients[:-1], rtol=1e-10)


def test_a_gross_error_does_not_make_its_square_look_dependent():
    columns = sample()
    columns["x1"][0] = 1e12
    design = design_of(columns, ["x1", "x2", "x1^2"])
    trajectory = follow_model(design, (0, 1), ForwardOptions(), 1, Work())
    assert trajectory.entered(60).tolist() == [1]
    expected, _ = plain_criteria(design.X[1:], design.y[1:], [0, 1, 2], trajectory.start - 2, trajectory.m[0])
    assert_allclose(trajectory.cp[:-1], expected, rtol=1e-8)


def test_rows_keep_their_numbers():
    columns = sample()
    columns["x4"][:10], columns["y"][44] = np.nan, 99
    trajectory = follow_model(design_of(columns), (0, 1), ForwardOptions(), 1, Work())
    assert trajectory.entered(50).tolist() == [45]
    assert trajectory.entered_between(3, 50).tolist() == list(range(11, 61))


def test_following_one_model_gives_its_numbers_in_monitor():
    design, options = with_weights(), ForwardOptions(sizes=(3,), start="lts", coverage=45, subsamples=200)
    found = final(monitor(design, options, 7, Work())).searches[0]
    trajectory = follow_model(design, found.models[4], options, 7, Work())
    assert_array_equal(trajectory.cp, found.cp[4])
    assert_array_equal(trajectory.aic, found.aic[4])
    X = design.X[:, design.columns_of(found.models[4])] * np.sqrt(design.weights)[:, None]
    y = design.y * np.sqrt(design.weights)
    expected = [fit(X[trajectory.subset(m)], y[trajectory.subset(m)])[0] for m in trajectory.m]
    assert_allclose(trajectory.coefficients, expected, rtol=1e-8)


@pytest.mark.parametrize("change", [{"start": "lts"}, {"coverage": 58}, {"subsamples": 5}, {"subsamples": 0}])
def test_start_options_reach_the_start(change):
    design = design_of(sample())
    usual, changed = of_size(design, 3), of_size(design, 3, **change)
    assert any(set(a.start) != set(b.start) for a, b in zip(usual.paths, changed.paths, strict=True))
    assert_allclose(changed.cp[:, -1], usual.cp[:, -1], rtol=1e-10)


def test_following_the_constant_and_a_dependent_full_model():
    design, options = design_of(sample(), ["x1", "2*x1", "x2"]), ForwardOptions(subsamples=0, coverage=3)
    constant, full = (follow_model(design, model, options, 1, Work()) for model in ((), design.full_model))
    assert constant.coefficients[-1] == pytest.approx([design.y.mean()])
    assert_allclose(full.cp, 3)
    assert_allclose(full.coefficients[-1], np.insert(fit(design.X[:, [0, 1, 3]], design.y)[0], 2, 0))


def test_following_a_model_in_a_library_wider_than_the_rows():
    trajectory = follow_model(design_of(sample(8, terms=12)), (0, 1), ForwardOptions(), 1, Work())
    assert np.isnan(trajectory.cp).all()
    assert np.isfinite(trajectory.coefficients).all()


def test_dependent_models_are_skipped():
    result = monitored(design_of(sample(), ["x1", "x1/3", "x2", "x3"]), sizes=(3,))
    assert result.searches[0].models == list(itertools.combinations(range(4), 2))[1:]
    assert any("skipped 1 model with terms that depend" in note for note in result.notes)


def test_a_model_that_cannot_start_is_left_out_of_its_batch():
    design = design_of(sample(terms=2) | {"d": np.arange(60) % 2}, ["x1", "x2", "d"])
    starts = {(0,): [0, 2], (1,): [0, 2], (2,): [0, 2]}
    result = final(monitor(design, ForwardOptions(sizes=(2,)), 1, Work(1), starts))
    assert (result.searches[0].models, result.searches[0].skipped) == ([(0,), (1,)], 1)
    assert "too nearly dependent" in result.notes[0]


def test_an_exact_fit_has_no_cp():
    columns = sample()
    result = monitored(design_of(columns | {"y": 1e5 + 0.3 * columns["x1"] - 0.7 * columns["x2"]}))
    assert np.isnan(result.searches[0].cp).all()
    assert "fits every row exactly" in result.notes[0]


@pytest.mark.parametrize(
    ("terms", "forced", "size"),
    [(["x1", "x2", "x3", "x4"], [], 3), (["x1", "x2"], [], 2), (["x1"], ["x1"], 2)],
)
def test_the_default_size(terms, forced, size):
    assert monitored(design_of(sample(), terms, forced)).sizes == (size,)


def test_too_many_models_are_screened_on_all_rows_and_on_robust_ones():
    columns = sample(100, terms=12)
    columns["y"][:15] = 40 * (columns["x7"] - columns["x8"])[:15]
    result = monitored(design_of(columns), sizes=(3,), max_models=2)
    assert result.searches[0].models == [(6, 7), (0, 1)]
    assert result.searches[0].skipped == 64
    assert "Size 3 has 66 models. Only 2" in result.notes[0]


def test_the_estimate_grows_with_the_work():
    design = design_of(sample(terms=14))
    few, many = (estimate_seconds(design, ForwardOptions(sizes=(size,)), 1, Work()) for size in (2, 8))
    assert 0 < 100 * few < many


@pytest.mark.parametrize(
    ("n", "terms", "options", "cause"),
    [
        (6, 5, {}, "Too few rows.*at least 7 rows"),
        (60, 5, {"sizes": (7,)}, "No model has size 7.*from 1 to 6"),
        (60, 5, {"sizes": (4,), "coverage": 4}, "coverage.*more than the size, 4"),
        (60, 5, {"sizes": (4,), "coverage": 61}, "coverage.*60 rows"),
        (60, 5, {"first_step": 61}, "first step.*60"),
        (500, 5, {"sizes": (5,), "subsamples": 0}, "too many subsets"),
        (60, 5, {"skip": ("x1;x2^2",)}, "x2\\^2.*not in the library"),
        (2_000, 24, {"sizes": (12,), "max_models": 10**6}, "GB of memory"),
    ],
)
def test_refusals_name_the_cause(n, terms, options, cause):
    with pytest.raises(InputError, match=cause):
        monitored(design_of(sample(n, terms)), **options)


def test_sheets():
    found = of_size(design_of(sample()), 3)
    best = found.trajectory(found.shortlist[0])
    assert [field.values[0] for field in shortlist_sheet(found).fields[:2]] == ["x1, x2", best.cp[-1]]
    assert min(rejected_sheet(found).fields[2].values) > found.threshold
    assert_array_equal(trajectory_sheet(found).fields[4].values, best.cp)
    assert_array_equal(trajectory_sheet(found, "aic").fields[1].values, best.aic)
    assert list(entering_sheet(best).fields[1].values) == [
        ", ".join(map(str, rows)) for rows in best.moves()[0]
    ]


def test_a_long_search_begins_halfway_and_meets_the_whole_one():
    rng = np.random.default_rng(0)
    X, n = rng.normal(size=(21_000, 4)), 21_000
    rare = ["rare" if row < 2 else "usual" for row in range(n)]
    y = X[:, 0] + X[:, 1] + rng.normal(size=n) + 8 * (rng.random(n) < 0.2)
    design = design_of({"g": rare} | columns_of(X, y))
    half, whole = (
        follow_model(design, (0, 1, 2), ForwardOptions(first_step=first), 1, Work()) for first in (None, 20)
    )
    assert half.m[0] == (n + 5) // 2 and whole.m[0] == 20
    assert_allclose(half.cp[-9_000:], whole.cp[-9_000:], rtol=1e-7)
    assert_array_equal(half.path.subset(15_000), whole.path.subset(15_000))
