"""What the user asks to be modelled: the response, the library of terms, the weights and the rows."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from analysis import limits
from analysis.data.table import Column, Table
from analysis.model.deviations import summarised_in
from analysis.model.expression import columns_in, parse
from analysis.options import SWITCH, TEXT, Kind, Settings, choice, option
from analysis.wording import row_runs

TermState = Literal["off", "candidate", "forced"]


def _parse_rows(text: str) -> tuple[int, ...]:
    runs = []
    for part in re.sub(r"\s*[-–]\s*", "-", text).replace(",", " ").split():
        start, dash, end = part.partition("-")
        runs.append((int(start), int(end if dash else start)))
    rows: list[int] = []
    for first, last in sorted(runs):
        if not 1 <= first <= last <= limits.ROWS:
            raise ValueError(text)
        rows.extend(range(max(first, rows[-1] + 1 if rows else 1), last + 1))
    return tuple(rows)


def _show_rows(rows: tuple[int, ...]) -> str:
    return ",".join(f"{first}-{last}" if last > first else str(first) for first, last in row_runs(rows))


ROW_LIST = Kind(
    "row numbers such as 3,17-20",
    _parse_rows,
    lambda rows: min(rows, default=1) > 0,
    _show_rows,
    merge=lambda lists: tuple(sorted(set().union(*lists))),
)
WEIGHT_KINDS = {
    "relative": "Relative (inverse variance)",
    "frequency": "Frequency (repeats of the row)",
    "sd": "Standard deviation",
}


@dataclass(frozen=True)
class Term:
    text: str
    state: TermState = "candidate"
    found: bool = False  # the recommendation added it, or turned it off


@dataclass(frozen=True)
class ModelSpec(Settings):
    response: str = option("", "Response", "What to explain: a column or an expression.", TEXT, "--response")
    terms: tuple[Term, ...] = ()
    form: str = option(
        "given",
        "Form",
        "Whether the scale of the response and the shapes of the terms are found, or are kept as given.",
        choice({"auto": "Found", "given": "Mine"}),
        "--form",
    )
    intercept: bool = option(True, "Constant", "Put a constant in every model.", SWITCH, "--no-intercept")
    hierarchy: bool = option(
        False, "Hierarchy", "Allow no interaction or power without its lower terms.", SWITCH, "--hierarchy"
    )
    weights: str | None = option(None, "Weights", "The column that weights the rows.", TEXT, "--weights")
    weight_kind: str = option(
        "relative", "Kind of weight", "What the weights mean.", choice(WEIGHT_KINDS), "--weight-kind"
    )
    excluded_rows: tuple[int, ...] = option(
        (), "Excluded rows", "Rows to leave out, such as 3,17-20.", ROW_LIST, "--exclude-rows"
    )
    label: str | None = None  # the column that names the rows
    response_before: str = ""  # what the recommendation transformed to get the response

    @property
    def active_terms(self) -> tuple[Term, ...]:
        return tuple(term for term in self.terms if term.state != "off")


def with_defaults(spec: ModelSpec, table: Table) -> ModelSpec:
    """Fill in the label, the response, its standard deviations and the terms where none is given."""
    labels = (column.name for column in table.columns if column.identifier or column.kind == "text")
    label = spec.label or next(labels, None)
    taken = {label, *_columns_of(spec.weights, table)}
    summary = None if spec.terms else summarised_in(table)
    if summary and _columns_of(spec.response, table) in ((), (summary.mean.name,)):
        taken |= {summary.deviation.name, summary.repeats.name if summary.repeats else None}
        # A zero or a gap would cost its row, and a transformed mean has other deviations.
        if (
            not spec.weights
            and spec.response in ("", summary.mean.name)
            and np.all(summary.deviation.values > 0)
        ):
            spec = replace(spec, weights=summary.deviation.name, weight_kind="sd")
    usable = [column for column in table.columns if not column.identifier and column.name not in taken]
    usable = [column for column in usable if column.missing < table.row_count]
    response = spec.response or _default_response(usable, spec, table)
    explained = _columns_of(response, table)
    predictors = (c for c in usable if c.kind in ("number", "category") and c.name not in explained)
    terms = spec.terms or tuple(Term(c.name) for c in predictors if not is_scant(c, response, table))
    return replace(spec, label=label, response=response, terms=terms)


def _default_response(usable: list[Column], spec: ModelSpec, table: Table) -> str:
    """The last number column; if there is one to spare, not one that the given terms use."""
    numbers = [column.name for column in usable if column.kind == "number"]
    explaining = {name for term in spec.active_terms for name in _columns_of(term.text, table)}
    return ([name for name in numbers if name not in explaining] or numbers or [""])[-1]


def is_scant(column: Column, response: str, table: Table) -> bool:
    """As a term it would cost most of the rows, or cost some and tell nothing, as remarks do."""
    if not column.missing:
        return False
    wanted = np.ones(table.row_count, dtype=bool)
    for name in _columns_of(response, table):
        wanted &= ~np.isnan(table.column(name).values)
    lost = np.count_nonzero(np.isnan(column.values) & wanted)
    return bool(2 * lost > np.count_nonzero(wanted) or (lost and len(column.levels) == 1))


def _columns_of(text: str | None, table: Table) -> tuple[str, ...]:
    return columns_in(parse(text, table)) if text else ()
