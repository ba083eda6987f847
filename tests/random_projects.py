"""Strategies for tables, and for every change that can be made to a project."""

import contextlib
from dataclasses import fields, is_dataclass, replace

import numpy as np
from hypothesis import strategies as st

from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.fitting.covariance import Covariance
from analysis.model.preparation import (
    ComputedColumn,
    CorrectCell,
    ReferenceLevel,
    Rename,
    TimeTrend,
    TreatAsCategory,
    TreatAsNumber,
)
from analysis.model.spec import ModelSpec, Term
from analysis.options import SWITCH
from analysis.project.project import Project
from tests.awkward import NAMES

ROWS = 24
TEXTS = st.sampled_from(NAMES) | st.text(max_size=6)
_TYPED = [
    "1",
    "2",
    "7",
    "40",
    "0.30000000000000004",
    "0.75",
    "3,5-7",
    "all",
    "#0072b2",
    "a = b",
    "a;b",
    *NAMES,
]
_EDITS = [
    ComputedColumn("ratio", "a/b"),
    TimeTrend("trend"),
    Rename("温度", "odd"),
    CorrectCell("a", 2, 0.1 + 0.2),
    CorrectCell("a", 3, 4.0),
    CorrectCell("b", 4, None),
    CorrectCell("g", 5, "=1+1"),
    ReferenceLevel("g", 'a"b'),
    TreatAsCategory("day"),
    TreatAsNumber("code"),
]
_TERMS = ["a", "b^2", "g", "a*g", "log(b)", "row"]
_NOT_FREE = {"response", "weights", "covariance"}  # they must name something that exists


@st.composite
def projects(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    codes = np.arange(float(ROWS))
    notes = draw(st.lists(TEXTS, min_size=2, max_size=2, unique=True))
    columns = (
        Column("a", "number", random.normal(size=ROWS)),
        Column("b", "number", random.uniform(1, 2, ROWS)),
        Column("odd", "number", np.resize(draw(st.lists(st.floats(), min_size=1, max_size=5)), ROWS)),
        Column("g", "category", codes % 4, tuple(NAMES)),
        Column("code", "category", codes % 2, ("10", "20")),
        Column("day", "date", 18_000 + codes / 4),
        Column("remark", "text", np.where(codes % 3, codes % 2, np.nan), tuple(notes), identifier=True),
        Column("y", "number", random.normal(size=ROWS)),
    )
    model = ModelSpec(response="y", terms=(Term("a"),), label="remark")
    return Project(name=draw(TEXTS), about=draw(TEXTS), table=Table(columns, tuple(notes)), model=model)


@st.composite
def changes(draw, project):
    """New values for one of the project's fields."""
    sections = [
        f.name for f in fields(project) if f.name != "table" and is_dataclass(getattr(project, f.name))
    ]
    match draw(st.sampled_from(["edits", "terms", "seed", "covariance", *sections])):
        case "edits":
            return {"edits": tuple(draw(st.lists(st.sampled_from(_EDITS), unique=True)))}
        case "terms":
            terms = st.builds(Term, st.sampled_from(_TERMS), st.sampled_from(["off", "candidate", "forced"]))
            return {"model": replace(project.model, terms=tuple(draw(st.lists(terms, max_size=5))))}
        case "seed":
            return {"seed": draw(st.integers(0, 2**31 - 1))}
        case "covariance":
            return {
                "fit": replace(project.fit, covariance=Covariance("v.csv", (np.eye(ROWS) + 0.1).tobytes()))
            }
        case section:
            settings = getattr(project, section)
            for name in draw(
                st.lists(st.sampled_from(sorted(set(settings.options()) - _NOT_FREE)), min_size=1)
            ):
                value = draw(st.sampled_from(values_of(settings.options()[name])))
                with contextlib.suppress(InputError):  # two options may not go together
                    settings = replace(settings, **{name: value})
            return {section: settings}


def values_of(option):
    """Values other than the default, as a user could type them."""
    if option.kind is SWITCH:
        return [not option.default]
    values = []
    for text in option.kind.choices or _TYPED:
        with contextlib.suppress(InputError):
            value = (option.parse(text),) if option.repeated else option.parse(text)
            option.check(value)
            values += [value] * (value != option.default)
    assert values, f"none of the texts suits {option.label}"
    return values
