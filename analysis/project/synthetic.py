"""Made-up data from a known model, for seeing whether the search finds it."""

from dataclasses import dataclass

import numpy as np

from analysis import limits
from analysis.arrays import Floats, Ints
from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.model.building import is_constant
from analysis.model.evaluation import evaluate
from analysis.model.expression import parse, tokens
from analysis.model.functions import CONSTANTS
from analysis.model.library import with_terms
from analysis.model.spec import ModelSpec
from analysis.options import TEXT, Kind, Settings, option, real, whole
from analysis.project.project import Project
from analysis.wording import listing, rows_phrase
from analysis.work import Work

_RESPONSE = "y"
_OUTLIER_SHIFT = (6, 12)  # in standard deviations of the noise
_NOT_NEGATIVE = Kind("a number from 0 up", float, lambda value: 0 <= value < np.inf, "{:g}".format)
_PERCENT = Kind("a percentage from 0 to 50", lambda text: float(text.rstrip("% ")), lambda v: 0 <= v <= 50)


@dataclass(frozen=True)
class Recipe(Settings):
    expression: str = option(
        "1 - 2*sqrt(x) + 2*x", "y =", "The true model. Each name in it becomes a column.", TEXT
    )
    low: float = option(0.01, "From", "The smallest value of each column.", real())
    high: float = option(1.0, "To", "The largest value of each column.", real())
    rows: int = option(100, "Rows", "How many rows to make.", whole(2, limits.ROWS))
    noise: float = option(0.02, "Noise", "The standard deviation of the normal errors in y.", _NOT_NEGATIVE)
    outliers: float = option(5.0, "Outliers (%)", "The share of rows whose y is moved far up.", _PERCENT)
    seed: int = option(1, "Seed", "The same seed gives the same data.", whole(0))


def synthesise(recipe: Recipe, work: Work) -> Project:
    """A lone variable is evenly spaced; several are uniform and independent."""
    if not 0 < recipe.high - recipe.low < np.inf:
        raise InputError("The range is empty or endless: “To” must be a number above “From”.")
    names = _variables(recipe.expression)
    limits.refuse_above(limits.CELLS, recipe.rows * (len(names) + 1), "cells to make", "Use fewer rows.")
    random = np.random.default_rng(recipe.seed)
    if len(names) == 1:
        values = np.linspace(recipe.low, recipe.high, recipe.rows)[None]
    else:
        values = random.uniform(recipe.low, recipe.high, (len(names), recipe.rows))
    inputs = Table(tuple(Column(name, "number", x) for name, x in zip(names, values, strict=True)))
    work.check()
    y, outliers = _observed(_truth(recipe.expression, inputs), recipe, random)
    table = Table((*inputs.columns, Column(_RESPONSE, "number", y)))

    rivals = [text for name in names for text in (name, f"{name}^2")]
    library = [*_summands(recipe.expression, table), *rivals]
    model = with_terms(ModelSpec(response=_RESPONSE), library, table)
    return Project(name="Synthetic data", table=table, about=_story(recipe, names, outliers), model=model)


def _variables(expression: str) -> list[str]:
    words = list(tokens(expression))
    called = {index - 1 for index, word in enumerate(words) if word[:2] == ("symbol", "(")}
    found = (word.text for index, word in enumerate(words) if word.kind == "name" and index not in called)
    names = [name for name in dict.fromkeys(found) if name not in (*CONSTANTS, "row")]
    if _RESPONSE in names:
        raise InputError("“y” is what the expression computes. Type only what stands after “y =”.")
    return names or ["x"]


def _truth(expression: str, inputs: Table) -> Floats:
    truth = evaluate(parse(expression, inputs), inputs)
    if len(undefined := np.flatnonzero(np.isnan(truth))):
        where = listing(f"{column.name} = {column.values[undefined[0]]:g}" for column in inputs.columns)
        raise InputError(f"“{expression}” is undefined at {where}. Change the range.")
    return truth


def _observed(truth: Floats, recipe: Recipe, random: np.random.Generator) -> tuple[Floats, Ints]:
    y = truth + recipe.noise * random.standard_normal(recipe.rows)
    outliers = random.choice(recipe.rows, round(recipe.rows * recipe.outliers / 100), replace=False)
    scale = recipe.noise or np.ptp(truth) / 20 or 1.0
    y[outliers] += scale * random.uniform(*_OUTLIER_SHIFT, len(outliers))
    return y, outliers + 1


def _summands(expression: str, table: Table) -> list[str]:
    """The terms of a sum without their coefficients: sqrt(x) and x, from 1 - 2*sqrt(x) + 2*x."""
    cuts, depth, after_value = [-1], 0, False
    for word in tokens(expression):
        symbol = word.text if word.kind == "symbol" else ""
        depth += (symbol == "(") - (symbol == ")")
        if symbol in ("+", "-") and after_value and not depth:
            cuts.append(word.start)
        after_value = symbol in ("", ")")
    parts = []
    for cut, end in zip(cuts, [*cuts[1:], len(expression)], strict=True):
        part = expression[cut + 1 : end].strip().lstrip("+-− ")
        words = list(tokens(part))
        has_coefficient = len(words) > 2 and words[0].kind == "number" and words[1].text == "*"
        parts.append(part[words[2].start :] if has_coefficient else part)
    return [part for part in parts if not is_constant(parse(part, table))]


def _story(recipe: Recipe, names: list[str], outliers: Ints) -> str:
    noise = f"normal noise of standard deviation {recipe.noise:g}" if recipe.noise else "no noise"
    planted = f"Outliers were planted in {rows_phrase(outliers, 20)}." if len(outliers) else ""
    return (
        f"Made from y = {recipe.expression}, for {listing(names)} from {recipe.low:g} to {recipe.high:g}, "
        f"with {noise} (seed {recipe.seed}). {planted}"
    ).strip()
