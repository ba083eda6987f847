from dataclasses import fields, is_dataclass, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.errors import InputError
from analysis.fitting.fit import fit_model
from analysis.project.storage import load_project, save_project
from analysis.selection.ranking import rank
from analysis.work import Work, final
from tests.awkward import assert_same_project, awkward_project, design_for
from tests.random_projects import changes, projects, values_of


@pytest.fixture(scope="module")
def reopened(tmp_path_factory):
    path = tmp_path_factory.mktemp("projects") / "p.ffit"

    def save_and_open(project):
        save_project(project, path)
        return load_project(path, Work())

    return save_and_open


def results(project):
    try:
        design = design_for(project)
        ranking = final(rank(design, project.ranking, Work(1)))
        fit = fit_model(design, ranking.best, project.fit, project.seed, Work(1))
    except InputError as error:
        return str(error)
    return [each.tobytes() for each in (design.X, ranking.members, ranking.sse, fit.coefficients)]


@given(projects(), st.data())
def test_a_random_project_comes_back_with_equal_values_and_results(reopened, project, data):
    for _ in range(data.draw(st.integers(1, 8))):
        project = replace(project, **data.draw(changes(project)))
    again = reopened(project)
    assert_same_project(again, project)
    assert results(again) == results(project)


def test_every_declared_option_survives(reopened):
    project = awkward_project()
    sections = {f.name: getattr(project, f.name) for f in fields(project) if f.name != "table"}
    for section, settings in sections.items():
        for name, option in settings.options().items() if is_dataclass(settings) else ():
            for value in values_of(option)[:3] if name != "covariance" else ():
                changed = replace(project, **{section: replace(settings, **{name: value})})
                assert repr(getattr(getattr(reopened(changed), section), name)) == repr(value)
