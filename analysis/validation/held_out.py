"""How far the whole procedure misses rows that it has not seen."""

from dataclasses import replace

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.fitting.fit import Fit, fit_model
from analysis.fitting.new_rows import matched, table_of
from analysis.fitting.options import FitOptions
from analysis.fitting.prediction import predict
from analysis.model.building import build_design
from analysis.model.design import Design
from analysis.model.error_law import ErrorLaw
from analysis.model.evaluation import evaluate_numbers
from analysis.model.exclusion import marked
from analysis.model.expression import columns_in, parse
from analysis.model.spec import ModelSpec
from analysis.outliers.repeats import distinct_rows
from analysis.recommendation.sample import thinned
from analysis.validation.procedure import Procedure
from analysis.validation.result import HeldOut
from analysis.work import Work

FOLDS = 5
_MOST_CELLS = 500_000  # for every fold to be held out in turn
_MOST_ROWS = 100_000  # a fifth of which give the miss to half a percent
_MOST_PRODUCTS = 5e9  # in least squares on all the terms


def cross_validated(procedure: Procedure, work: Work) -> HeldOut | None:
    found, table = procedure.found, procedure.table
    design, name = found.design, found.fit.outcome.name
    places = design.rows  # in the table that is analysed
    if is_sampled := design.n > _MOST_ROWS and not design.serial:
        design = design.keeping(thinned(np.argsort(design.y, kind="stable"), _MOST_ROWS))
        sample = np.flatnonzero(marked(design.rows, table.row_count)) + 1
        table, places = _rows_of(table, sample), np.searchsorted(sample, design.rows) + 1
        procedure = replace(procedure, table=table, spec=replace(procedure.spec, excluded_rows=()))
    observed = evaluate_numbers(parse(name, table), table, "The response")[places - 1]
    folds = _folds(design, procedure.seed)

    def predicted(fold: int) -> Floats:
        rows = places[folds == fold]
        if not len(rows) or not (again := procedure.without(rows, work)):
            return np.full((5, len(rows)), np.nan)
        times = again.design.serial.timeline.times[rows - 1] if again.design.serial else None
        mean = float(observed[folds != fold].mean())
        return _predicted(again.fit, procedure.excluding(rows), _rows_of(table, rows), times, mean, work)

    tried = range(FOLDS) if procedure.cells <= _MOST_CELLS else [FOLDS // 2]
    values = np.full((5, design.n), np.nan)
    for done, (fold, part) in enumerate(
        zip(tried, procedure.sharing(work).map(predicted, tried), strict=True), 1
    ):
        values[:, folds == fold] = part
        work.report(done, len(tried))
    held = np.isin(folds, tried)
    scores = _scored(name, design.rows[held], observed[held], values[:, held], found.outliers)
    in_blocks, sampled = design.serial is not None, design.n * is_sampled
    return scores and replace(scores, folds=len(tried), in_blocks=in_blocks, sampled=sampled)


def tested(procedure: Procedure, rows: Table, work: Work) -> HeldOut:
    """The recommended model on a table of new rows."""
    procedure.require_model()
    fit, table = procedure.found.fit, procedure.table
    name, node = fit.outcome.name, parse(fit.outcome.name, table)
    responses = table_of(matched(list(map(table.column, columns_in(node))), rows), rows.row_count)
    observed = evaluate_numbers(node, responses, "The response")
    mean = float(evaluate_numbers(node, table, "The response")[procedure.found.design.rows - 1].mean())
    values, numbers = _predicted(fit, procedure.spec, rows, None, mean, work), np.arange(rows.row_count) + 1
    if not (scores := _scored(name, numbers, observed, values, numbers[:0])):
        raise InputError(f"None of the new rows has both a value of “{name}” and a prediction.")
    return scores


def _folds(design: Design, seed: int) -> Ints:
    """Copies of a row share a fold. The order of independent rows has no bearing."""
    if design.serial:
        return np.argsort(np.argsort(design.serial.timeline.times[design.rows - 1])) * FOLDS // design.n
    places = distinct_rows(design)[1]
    # Rows with neighbouring responses are dealt to different folds.
    deals = np.tile(np.arange(FOLDS), (places.max() // FOLDS + 1, 1))
    folds = np.random.default_rng(seed).permuted(deals, axis=1).ravel()[places]
    return np.asarray(folds[np.searchsorted(design.rows, design.rows)])


def _rows_of(table: Table, rows: Ints) -> Table:
    columns = [replace(each, values=each.values[rows - 1]) for each in table.columns]
    return Table((*columns, *[Column("row", "number", rows.astype(float))] * (not table.find("row"))))


def _predicted(
    fit: Fit, spec: ModelSpec, rows: Table, times: Floats | None, mean: float, work: Work
) -> Floats:
    """Five lines: the predictions, their two limits, those of least squares, and the mean."""
    estimates, means = predict(fit, rows, times).estimates, np.full(rows.row_count, mean)
    plain = _least_squares(fit.design.table, spec, rows, work.part(1))
    plain = means * np.nan if plain is None else np.where(np.isfinite(plain), plain, means)
    return np.array([estimates.values, *estimates.prediction, plain, means])


def _least_squares(table: Table, spec: ModelSpec, rows: Table, work: Work) -> Floats | None:
    """None if the terms are too many, or the rows lack one of their columns."""
    try:
        design = replace(build_design(table, spec, work), errors=ErrorLaw())
        if (width := design.X.shape[1]) >= design.n or design.n * width**2 > _MOST_PRODUCTS:
            return None
        return predict(fit_model(design, design.full_model, FitOptions(), 0, work), rows).estimates.values
    except InputError:
        return None


def _scored(name: str, rows: Ints, observed: Floats, values: Floats, outliers: Ints) -> HeldOut | None:
    known = np.isfinite(observed)
    kept, outlying = known & np.isfinite(values[0]), np.isin(rows, outliers)
    if not (kept & ~outlying).any():
        return None
    y, (predicted, lower, upper, plain, mean) = observed[kept], values[:, kept]
    covered, lost = (lower <= y) & (y <= upper), int(np.count_nonzero(known & ~kept))
    return HeldOut(name, rows[kept], y, predicted, covered, plain, mean, outlying[kept], lost)
