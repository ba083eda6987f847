"""The same analysis on another table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from analysis.arrays import Ints, Mask
from analysis.curves.options import CurveOptions
from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.forward.submodels import models_named
from analysis.model.building import build_design
from analysis.model.evaluation import categories_in, evaluate, evaluate_numbers
from analysis.model.expression import parse
from analysis.model.preparation import CorrectCell, Edit, Rename, prepare
from analysis.model.spec import ModelSpec, with_defaults
from analysis.project.project import Project
from analysis.wording import listing, rows_phrase
from analysis.work import Work


@dataclass(frozen=True)
class Replacement:
    project: Project
    losses: tuple[str, ...]  # what no longer fits, and why


def with_data_of(project: Project, source: Project, work: Work) -> Replacement:
    """Keep every part of the analysis that fits the table of `source`, and say what does not."""
    losses: list[str] = []
    edits, excluded = _on_unchanged_rows(project, source.table, losses)
    edits = _fitting_edits(edits, source.table, losses, work)
    spec = replace(project.model, excluded_rows=excluded)
    table = prepare(source.table, edits, work)
    spec = _fitting_spec(spec, table, losses)
    forward = replace(project.forward, skip=_fitting_skips(project.forward.skip, spec, table, losses, work))
    fit = project.fit
    if fit.covariance and not _same_rows(project.table, source.table):
        losses.append(f"The covariance matrix “{fit.covariance.name}”: it belongs to the old rows.")
        fit = replace(fit, covariance=None)
    project = replace(project, curve=_fitting_curve(project.curve, table, losses))
    project = replace(
        project, name=source.name, about=source.about, table=source.table, reading=source.reading
    )
    return Replacement(replace(project, edits=edits, model=spec, forward=forward, fit=fit), tuple(losses))


def read_again(project: Project, source: Project, work: Work) -> Replacement:
    """Roles that were only guessed from a wrong reading are guessed anew."""
    if not project.edits and project.model == with_defaults(ModelSpec(), project.table):
        project = replace(project, model=with_defaults(ModelSpec(), source.table))
    return with_data_of(project, replace(source, name=project.name, about=project.about), work)


def _on_unchanged_rows(
    project: Project, table: Table, losses: list[str]
) -> tuple[tuple[Edit, ...], tuple[int, ...]]:
    """A correction or an exclusion is about one observation, not about whatever next has its number."""

    def changed(rows: list[int], what: str) -> set[int]:
        numbers = np.array(rows, dtype=np.int64)
        if len(lost := numbers[~_unchanged(project.table, table, numbers - 1)]):
            losses.append(f"{what} {rows_phrase(lost)}: the new table has other values there, or none.")
        return set(lost.tolist())

    corrected = [edit.row for edit in project.edits if isinstance(edit, CorrectCell)]
    uncorrected = changed(corrected, "The corrections in")
    included = changed(list(project.model.excluded_rows), "The exclusion of")
    edits = tuple(e for e in project.edits if not (isinstance(e, CorrectCell) and e.row in uncorrected))
    return edits, tuple(row for row in project.model.excluded_rows if row not in included)


def _same_rows(old: Table, new: Table) -> bool:
    return old.row_count == new.row_count and bool(_unchanged(old, new, np.arange(old.row_count)).all())


def _unchanged(old: Table, new: Table, indices: Ints) -> Mask:
    by_name = {column.name: column for column in new.columns}
    pairs = [(column, by_name[column.name]) for column in old.columns if column.name in by_name]
    same = (indices < min(old.row_count, new.row_count)) & bool(pairs)
    for before, after in pairs:
        same[same] = _equal_cells(before, after, indices[same])
    return same


def _equal_cells(before: Column, after: Column, indices: Ints) -> Mask:
    if before.has_levels or after.has_levels:
        return np.array([before.cell_text(i) == after.cell_text(i) for i in indices.tolist()], dtype=bool)
    return np.isclose(before.values[indices], after.values[indices], rtol=1e-14, atol=0, equal_nan=True)


def _fitting_edits(edits: tuple[Edit, ...], table: Table, losses: list[str], work: Work) -> tuple[Edit, ...]:
    """Halving finds the few that fail among many, without preparing the table once for each."""
    kept: list[int] = []

    def add(positions: list[int]) -> None:
        try:
            prepare(table, tuple(edits[position] for position in sorted(kept + positions)), work)
        except InputError as error:
            if len(positions) == 1:
                losses.append(f"A change to “{edits[positions[0]].column}”: {error.cause}")
            else:
                add(positions[: len(positions) // 2])
                add(positions[len(positions) // 2 :])
        else:
            kept.extend(positions)

    # The other edits know a column by its new name, even those that were made before it was renamed.
    add(sorted(range(len(edits)), key=lambda position: not isinstance(edits[position], Rename)))
    return tuple(edits[position] for position in sorted(kept))


def _fits(losses: list[str], what: str, text: str | None, check: Callable[[str], object]) -> bool:
    try:
        if text:
            check(text)
    except InputError as error:
        losses.append(f"{what} “{text}”: {error.cause}")
        return False
    return True


def _fitting_skips(
    texts: tuple[str, ...], spec: ModelSpec, table: Table, losses: list[str], work: Work
) -> tuple[str, ...]:
    if not texts:
        return texts
    try:
        design = build_design(table, spec, work)
    except InputError:  # the window will show this fault, which comes first
        return texts
    return tuple(
        t for t in texts if _fits(losses, "The skipped model", t, lambda t: models_named(design, [t]))
    )


def _fitting_curve(curve: CurveOptions, table: Table, losses: list[str]) -> CurveOptions:
    if not _fits(losses, "The curve's groups", curve.group, table.column):
        curve = replace(curve, group=None, shared=())
    text = curve.x if curve.formula is None else curve.formula
    return (
        curve
        if _fits(losses, "The curve", text, partial(parse, table=table, parameters=True))
        else CurveOptions()
    )


def _fitting_spec(spec: ModelSpec, table: Table, losses: list[str]) -> ModelSpec:
    fits = partial(_fits, losses)

    def as_numbers(text: str) -> None:
        evaluate_numbers(parse(text, table), table, "It")

    def as_term(text: str) -> None:
        categories_in(node := parse(text, table), table)
        evaluate(node, table, np.zeros(1, dtype=np.int64))

    spec = replace(
        spec,
        response=spec.response if fits("The response", spec.response, as_numbers) else "",
        weights=spec.weights if fits("The weights", spec.weights, as_numbers) else None,
        label=spec.label if fits("The row label", spec.label, table.column) else None,
        terms=tuple(term for term in spec.terms if fits("The term", term.text, as_term)),
    )
    if spec.response or spec.terms:
        return spec
    spec = with_defaults(spec, table)
    if spec.terms:
        terms = listing(term.text for term in spec.terms)
        losses.append(f"The whole model. The new one explains “{spec.response}” by {terms}.")
    return spec
