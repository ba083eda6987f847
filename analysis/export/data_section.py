"""The report's account of the data: what was read, changed and left out."""

from collections.abc import Iterator

import numpy as np

from analysis.export.document import Bullets, Paragraph, Part, TablePart
from analysis.model.design import Design
from analysis.model.preparation import (
    ComputedColumn,
    CorrectCell,
    Edit,
    ReferenceLevel,
    Rename,
    TimeTrend,
    TreatAsCategory,
    TreatAsNumber,
)
from analysis.model.spec import WEIGHT_KINDS
from analysis.project.project import Project
from analysis.sheet import Field, Sheet
from analysis.wording import count, listing, rows_phrase, without_flags

_MOST_NAMED = 40


def data_parts(project: Project, design: Design) -> Iterator[Part]:
    table, spec = project.table, project.model
    sentences = [f"The table has {count(table.row_count, 'row')} and {count(len(table.columns), 'column')}."]
    if len(dropped := design.rows_dropped):
        sentences.append(
            f"Every model uses the same {design.rows_used:,} rows, without {rows_phrase(dropped, 20)}."
        )
    else:
        sentences.append("Every model uses all the rows.")
    sentences.append(f"The response is {design.response}.")
    if free := [term.text for term in design.terms if not term.forced]:
        sentences.append(f"The choice is among {count(len(free), 'term')}: {listing(free, _MOST_NAMED)}.")
    if always := ["a constant"] * design.intercept + list(design.texts(design.forced)):
        sentences.append(f"Every model has {listing(always, _MOST_NAMED)}.")
    if spec.weights:
        sentences.append(
            f"The rows are weighted by {spec.weights}: {WEIGHT_KINDS[spec.weight_kind].lower()}."
        )
    yield Paragraph(" ".join(sentences))
    if remarks := [*map(without_flags, design.table.notes), *_changes(project.edits), *design.notes]:
        yield Bullets(remarks)
    shown = (
        "" if design.X.shape[1] - design.intercept <= _MOST_NAMED else f" first {_MOST_NAMED} columns of the"
    )
    yield TablePart(f"The response and the{shown} terms, on the rows used.", _summary_sheet(design))
    if project.about:
        yield Paragraph(project.about.rpartition("\n\n")[2], "note")  # the credit, without the tour


def _changes(edits: tuple[Edit, ...]) -> Iterator[str]:
    corrected: dict[str, list[int]] = {}
    for edit in edits:
        match edit:
            case CorrectCell():
                corrected.setdefault(edit.column, []).append(edit.row)
            case Rename():
                yield f"“{edit.column}” is called “{edit.name_in_file}” in the file."
            case ComputedColumn():
                yield f"“{edit.column}” was computed as {edit.expression}."
            case TimeTrend():
                yield f"“{edit.column}” counts the rows, with zero in the middle."
            case TreatAsCategory() | TreatAsNumber():
                kind = "number" if isinstance(edit, TreatAsNumber) else "category"
                yield f"“{edit.column}” was made a {kind}."
            case ReferenceLevel():
                yield f"The reference level of “{edit.column}” is “{edit.level}”."
    for column, rows in corrected.items():
        yield f"“{column}” was corrected by hand in {rows_phrase(rows, 20)}."


def _summary_sheet(design: Design) -> Sheet:
    shown = slice(design.intercept, design.intercept + _MOST_NAMED)
    columns = [design.y, *design.X[:, shown].T]
    spreads = [np.std(column, ddof=1) if design.n > 1 else np.nan for column in columns]
    fields = [
        Field("", [design.response, *design.column_names[shown]]),
        Field("Mean", [column.mean() for column in columns], digits=4),
        Field("SD", spreads, digits=4),
        Field("Minimum", [column.min() for column in columns], digits=4),
        Field("Median", [np.median(column) for column in columns], digits=4),
        Field("Maximum", [column.max() for column in columns], digits=4),
    ]
    return Sheet("Data", fields)
