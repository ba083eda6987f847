"""Terms that are missing in some rows. Only those that the recommended model has may cost it any."""

from dataclasses import replace

import numpy as np

from analysis.data.table import Column, Table
from analysis.fitting.new_rows import typical_row
from analysis.model.building import build_design
from analysis.model.editing import columns_used
from analysis.model.evaluation import evaluate
from analysis.model.expression import parse
from analysis.model.spec import ModelSpec
from analysis.work import Work


def costly_terms(table: Table, spec: ModelSpec, work: Work) -> set[str]:
    """The candidates that are undefined in a row that could otherwise be used."""
    gaps = {}
    for term in spec.active_terms:
        if (
            term.state == "candidate"
            and (missing := np.isnan(evaluate(parse(term.text, table), table))).any()
        ):
            gaps[term.text] = missing
        work.check()
    if not gaps:
        return set()
    forced = tuple(term for term in spec.terms if term.state == "forced")
    rows = build_design(table, replace(spec, terms=forced, intercept=True), work).rows
    return {text for text, missing in gaps.items() if missing[rows - 1].any()}


def with_gaps_filled(table: Table, spec: ModelSpec) -> Table:
    """By each predictor's typical value: good enough to see which of them matter, and for nothing else."""
    spared = columns_used(spec.response, table) | columns_used(spec.weights, table)

    def filled(column: Column) -> Column:
        if column.name in spared or column.missing in (0, table.row_count):
            return column
        known = replace(column, values=column.values[~np.isnan(column.values)])
        return replace(
            column, values=np.where(np.isnan(column.values), known.values[typical_row(known)], column.values)
        )

    return replace(table, columns=tuple(map(filled, table.columns)))
