"""Notes on a library that may not mean what its user thinks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from analysis.data.table import Table
from analysis.model.design import DesignTerm
from analysis.model.deviations import summarised_in
from analysis.model.spec import ModelSpec, is_scant, with_defaults
from analysis.wording import listing


def default_role_notes(table: Table, spec: ModelSpec) -> Iterator[str]:
    last = table.columns[-1]
    if last.missing == table.row_count and spec.response == with_defaults(ModelSpec(), table).response:
        yield f"The last column, “{last.name}”, is empty, so “{spec.response}” became the response."
    yield from _scant_column_notes(table, spec)
    summary = summarised_in(table)
    if summary and (spec.weights, spec.weight_kind) == (summary.deviation.name, "sd"):
        yield f"“{spec.weights}” is taken as the standard deviation of each row, which it then weights."


def _scant_column_notes(table: Table, spec: ModelSpec) -> Iterator[str]:
    """Only a library that is still the default one needs to explain what it lacks."""
    chosen = {spec.label, *(term.text for term in spec.terms)}
    others = (c for c in table.columns if c.name not in chosen and c.kind in ("number", "category"))
    scant = [c.name for c in others if c.missing < table.row_count and is_scant(c, spec.response, table)]
    if scant and spec.terms == with_defaults(replace(spec, terms=()), table).terms:
        names = listing(f"“{name}”" for name in scant)
        yield f"Left {names} out of the terms, to keep the rows with empty cells there."


def moved_reference_notes(terms: Sequence[DesignTerm], table: Table) -> Iterator[str]:
    """Every coefficient of a category changes its meaning with the reference level."""
    references = {name: c.levels[0] for term in terms for name, c in term.codings.items() if c.has_reference}
    for name, reference in references.items():
        column = table.column(name)
        usual = column.levels[0] if column.has_levels else column.cell_text(int(np.nanargmin(column.values)))
        if reference != usual:
            yield f"No row in use has “{usual}” in “{name}”, so the reference level is “{reference}”."


def reference_level_notes(terms: Sequence[DesignTerm], always_constant: bool) -> Iterator[str]:
    """Indicators give differences from the reference level, so another term must give that level's value."""
    present = {frozenset(term.variables) for term in terms}
    for term in terms:
        for name, coding in term.codings.items():
            if not coding.has_reference:
                continue
            fixed = f"“{term.text}” is fixed at 0 where “{name}” is “{coding.levels[0]}”"
            others = frozenset(term.variables) - {name}
            if others and others not in present:
                lower = "*".join(sorted(others))
                yield f"{fixed}, so the fit depends on the reference level. Add the term “{lower}”."
            elif not others and not always_constant:
                yield f"{fixed}, so a model with nothing for a constant depends on that reference level."
