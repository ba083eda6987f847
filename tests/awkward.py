"""Text that must stay text, and projects that use everything a project can hold."""

from dataclasses import fields, replace

import numpy as np

from analysis.data.table import Column, Table
from analysis.model.building import build_design
from analysis.model.preparation import prepare
from analysis.project.project import Project
from analysis.work import Work
from tests.building import project_of

NAMES = ["<b>x</b>", "=1+1", 'a"b', "温度"]


def awkward_columns(rows=40):
    """Every name is a predictor that matters, and is also a level of the category."""
    random = np.random.default_rng(5)
    columns = {name: random.normal(size=rows).round(3) for name in NAMES}
    levels = np.arange(rows) % len(NAMES)
    y = 3 * sum(columns.values()) + 4 * levels + random.normal(size=rows)
    return columns | {"@kind": [NAMES[level] for level in levels], "y & <i>z": y.round(3)}


def awkward_project():
    return project_of(awkward_columns())


def design_for(project):
    return build_design(prepare(project.table, project.edits, Work()), project.model, Work())


def with_columns(project, *columns: Column):
    return replace(project, table=Table((*project.table.columns, *columns)))


def assert_same_project(first, second):
    """Bit for bit."""
    for field in fields(Project):
        if field.name != "table":
            assert getattr(first, field.name) == getattr(second, field.name), field.name
    assert first.table.notes == second.table.notes
    for one, other in zip(first.table.columns, second.table.columns, strict=True):
        for field in fields(Column):
            a, b = getattr(one, field.name), getattr(other, field.name)
            assert a.tobytes() == b.tobytes() if field.name == "values" else a == b
