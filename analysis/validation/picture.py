"""The fit along one column, with the curves of the first resamples."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.arrays import Floats
from analysis.data.table import Column, Table
from analysis.fitting.curves import Section, section_along
from analysis.fitting.least_squares import least_squares
from analysis.fitting.new_rows import matrix_at, typical_row, variable, variables_of
from analysis.fitting.prediction import estimates_at
from analysis.model.building import build_design
from analysis.model.design import Design
from analysis.model.spec import Term
from analysis.recommendation.result import Recommendation
from analysis.validation.result import Draw
from analysis.work import Work

_SMOOTH = 10  # distinct values


@dataclass(frozen=True, eq=False)
class Bundle:
    variables: tuple[str, ...]  # that could be on the horizontal axis
    along: str
    section: Section  # of the recommended fit
    heights: Floats  # (resamples, curves, grid)


def bundle(found: Recommendation, draws: tuple[Draw, ...], along: str | None, work: Work) -> Bundle | None:
    """None if the model uses no column."""
    fit = found.fit
    if not (variables := {each.name: each for each in variables_of(fit.design, fit.model)}):
        return None
    column = variables.get(along or "") or max(variables.values(), key=_detail)
    section = section_along(column, [fit])
    own, needed = section.curves[0], {name for draw in draws for name in draw.columns}
    needed |= {draw.fit.design.errors.column for draw in draws if draw.fit and draw.fit.design.errors} - {""}
    others = (variable(fit.design, name) for name in sorted(needed.difference(own.rows.names)))
    held = (replace(c, values=np.full(own.rows.row_count, c.values[typical_row(c)])) for c in others)
    rows = Table((*own.rows.columns, *held))
    design = _with_terms_of(found, [draw for draw in draws if not draw.fit], work)

    def curve(draw: Draw) -> Floats:
        if draw.fit or draw.rows is None:
            return estimates_at(draw.fit or fit, rows).values
        model = design.model_of(draw.terms) or ()
        places = np.searchsorted(design.rows, np.sort(draw.rows[np.isin(draw.rows, design.rows)]))
        coefficients = least_squares(design.independent.keeping(places), model, work).coefficients
        return fit.outcome.predicted(matrix_at(design, model, rows) @ coefficients)

    middle = own.heights(fit.coefficients)
    heights = np.reshape([curve(draw) for draw in draws], (len(draws), *middle.shape))
    return Bundle(tuple(variables), column.name, section, np.where(np.isnan(middle), np.nan, heights))


def _detail(column: Column) -> int:
    return 0 if column.has_levels else min(len(np.unique(column.values)), _SMOOTH)


def _with_terms_of(found: Recommendation, draws: list[Draw], work: Work) -> Design:
    """On the recommendation's rows, scale and weights."""
    kept = found.design.without(found.outliers.tolist())
    texts = dict.fromkeys([*kept.texts(found.model), *(text for draw in draws for text in draw.terms)])
    spec = replace(found.spec, terms=tuple(map(Term, texts)), excluded_rows=tuple(kept.rows_dropped.tolist()))
    design = build_design(kept.table, spec, work)
    weights = None if kept.weights is None else kept.weights[np.searchsorted(kept.rows, design.rows)]
    return replace(design, weights=weights, errors=kept.errors)
