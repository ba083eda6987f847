"""Tables, designs and projects from plain values."""

import numpy as np

from analysis.data.table import Column, Table
from analysis.model.building import build_design
from analysis.model.spec import ModelSpec, Term, with_defaults
from analysis.project.project import Project
from analysis.recommendation.recommend import recommend
from analysis.selection.options import RankOptions
from analysis.work import Work, final


def table_of(columns):
    """From {name: values}; a column of strings becomes a category."""
    built = []
    for name, values in columns.items():
        if isinstance(values[0], str):
            levels, codes = np.unique(values, return_inverse=True)
            built.append(Column(name, "category", codes.astype(float), tuple(levels.tolist())))
        else:
            built.append(Column(name, "number", np.array(values, dtype=float)))
    return Table(tuple(built))


def columns_of(X, y):
    """Named x1, x2, ... and y."""
    return {f"x{j + 1}": X[:, j] for j in range(X.shape[1])} | {"y": y}


def project_of(columns, terms=(), forced=(), **spec):
    table = table_of(columns)
    library = tuple(Term(text, "forced" if text in forced else "candidate") for text in terms)
    return Project(name="test.csv", table=table, model=with_defaults(ModelSpec(terms=library, **spec), table))


def design_of(columns, terms=(), forced=(), **spec):
    project = project_of(columns, terms, forced, **spec)
    return build_design(project.table, project.model, Work())


def recommended(columns, form="auto", options=None, threads=1, **spec):
    project = project_of(columns, form=form, **{"response": "y"} | spec)
    return final(recommend(project.table, project.model, options or RankOptions(), Work(threads)))


def regression(seed, n, terms, bad=0, shift=12):
    """The response follows the first column, but for the first `bad` rows."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, terms))
    y = X[:, 0] + rng.normal(size=n)
    y[:bad] += shift
    return X, y


def write_csv(path, columns):
    lines = [",".join(columns), *(",".join(map(str, row)) for row in zip(*columns.values(), strict=True))]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def stacked(X, y):
    """As the kernels take a regression: one column to a line, the response last."""
    return np.ascontiguousarray(np.vstack([X.T, y]), dtype=float)
