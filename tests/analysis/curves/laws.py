"""Data that follow a named curve."""

from dataclasses import replace

import numpy as np

from analysis.curves.formula import filled
from analysis.curves.options import CurveOptions
from analysis.model.evaluation import evaluate
from analysis.model.expression import parse
from analysis.step import KeptResults
from analysis.study import Study
from analysis.work import Work
from tests.building import project_of, table_of


def values_of(text, **columns):
    table = table_of(columns)
    return evaluate(parse(text, table), table)


def law(curve, x, **changes):
    values = {name: meaning.typical for name, meaning in curve.meanings.items()} | changes
    return values_of(filled(curve.text(), {name: str(value) for name, value in values.items()}), x=x)


def noisy(curve, seed=0, rows=40, noise=0.03):
    x = np.linspace(0.25, 10, rows)
    truth = law(curve, x)
    return x, truth + noise * np.ptp(truth) * np.random.default_rng(seed).normal(size=rows), truth


def study_of(columns, curve, **spec):
    return Study(replace(project_of(columns, **spec), curve=curve), KeptResults(Work(1)))


def found_study(columns, **spec):
    """With the form to be found."""
    return study_of(columns, CurveOptions(), response="y", **{"form": "auto"} | spec)


def recommended(**columns):
    study = found_study(columns)
    return study.get(study.recommending())
