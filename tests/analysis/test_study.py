from dataclasses import replace

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.selection.options import RankOptions
from analysis.step import KeptResults, Step
from analysis.study import Study
from analysis.work import Work
from tests.building import project_of, write_csv

X, Z, NOISE = np.random.default_rng(3).normal(size=(3, 60))
Y = 2 * X + 0.1 * NOISE + 9 * (np.arange(60) == 4)


@pytest.fixture
def study():
    return Study(project_of({"x": X, "z": Z, "y": Y}), KeptResults(Work()))


def test_a_result_is_kept_until_something_that_it_depends_on_changes(study):
    def results(**changes):
        changed = replace(study, project=replace(study.project, **changes))
        return [changed.table, changed.design, changed.get(changed.ranking()), changed.recommendation]

    def kept(**changes):
        return [before is after for before, after in zip(results(), results(**changes), strict=True)]

    assert kept() == [True, True, True, True]
    assert kept(seed=2) == [True, True, True, True]
    assert kept(ranking=RankOptions(top=2)) == [True, True, False, True]
    assert kept(model=replace(study.project.model, excluded_rows=(1,))) == [True, False, False, False]


def test_only_what_is_needed_is_computed(study):
    study = replace(study, as_given=True)
    study.get(study.fitting(study.design.full_model))
    titles = [step.title for step, _ in study.results.finished()]
    assert titles == ["Preparing the table", "Computing the terms", "Fitting the model"]


def test_the_fit_follows_the_recommendation_unless_a_model_is_selected(study):
    kept = np.arange(60) != 4
    assert study.get(study.fitting()).coefficients == pytest.approx(np.polyfit(X[kept], Y[kept], 1)[::-1])
    selected = replace(study, selected=(("gone",), ("z",)), without_outliers=False)
    assert selected.get(selected.fitting()).coefficients == pytest.approx(np.polyfit(Z, Y, 1)[::-1])


def test_a_refusal_is_kept_and_long_work_is_refused():
    calls, results = [], KeptResults(Work(), patience=60)

    def refuse(work):
        calls.append(work)
        raise InputError("No rows.")

    assert results.attempt(Step("Refusing", refuse, ())) is None
    with pytest.raises(InputError, match="No rows"):
        results.get(Step("Refusing", refuse, ()))
    with pytest.raises(InputError, match="counting would take about 10 minutes"):
        results.get(Step("Counting", calls.append, (), lambda _: 600))
    assert len(calls) == 1


def test_the_command_gives_the_windows_advice(cli, tmp_path):
    data = write_csv(tmp_path / "flat.csv", {"x": X, "y": np.ones(60)})
    assert "never varies" in cli.text("recommend", data, "--response", "y")
