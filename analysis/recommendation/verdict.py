"""The recommendation in a few plain sentences, made of parts that each name their evidence."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.model.design import Design, Model
from analysis.model.expression import parse
from analysis.model.functions import CATEGORY
from analysis.recommendation.curve_words import curve_phrase, rivals_phrase
from analysis.recommendation.result import CLEARLY, SCORE, Form, Recommendation
from analysis.selection.options import CRITERIA
from analysis.wording import count, listing, number, rows_phrase

_NAMED_TERMS = 8
_NAMED_FOUND_TERMS = 4  # with more, the verdict names their columns
_NAMED_CHANGES = 3
_NAMED_ROWS = 5
_FEW_TERMS = 10  # a search among so few is never cut short
_ENOUGH_ROWS = 0.75  # of those not excluded
_SCALES = {"log": "log", "sqrt": "square root", "/": "reciprocal"}


class Topic(enum.Enum):
    MODEL = enum.auto()
    OUTLIERS = enum.auto()
    ALL_ROWS = enum.auto()
    RUNNERS_UP = enum.auto()
    BETTER_FORM = enum.auto()
    SUPPORT = enum.auto()
    HELD_OUT = enum.auto()


@dataclass(frozen=True)
class Part:
    text: str
    topic: Topic | None = None  # None for the words between


@dataclass(frozen=True)
class Verdict:
    parts: tuple[Part, ...]

    def __str__(self) -> str:
        return "".join(part.text for part in self.parts)


def verdict_on(found: Recommendation) -> Verdict:
    if found.refusal:
        return Verdict((Part(found.refusal),))
    sentences = [_choice(found), _form(found), *([each] for each in _doubts(found)), _alternatives(found)]
    parts = [part for each in map(list, sentences) if each for part in (" ", *each)][1:]
    return Verdict(tuple(Part(part) if isinstance(part, str) else part for part in parts))


def outline(form: Form) -> str:
    """As "log(y) on a and b, without 2 outliers"."""
    terms = listing(form.terms, _NAMED_FOUND_TERMS) or "the constant alone"
    text = f"the curve “{form.curve}” in {terms}" if form.curve else f"{form.response} on {terms}"
    return text + f", without {count(form.outliers, 'outlier')}" * bool(form.outliers)


def change_between(design: Design, before: Model, after: Model) -> str:
    """As "adds a and b", "drops c" or "swaps c for a and b"."""
    added = listing(design.texts(term for term in after if term not in before), _NAMED_CHANGES)
    dropped = listing(design.texts(term for term in before if term not in after), _NAMED_CHANGES)
    if added and dropped:
        return f"swaps {dropped} for {added}"
    return f"adds {added}" if added else f"drops {dropped}"


def findings_in(found: Recommendation) -> list[str]:
    """What was found about the scale, the shapes and the errors, as clauses."""
    design, errors = found.design, found.errors
    clauses = []
    if design.response in design.found:
        scale = _SCALES[parse(design.response, design.table).text]
        clauses.append(f"{found.spec.response_before} is modelled by its {scale}")
    terms = [design.terms[index] for index in found.model if design.terms[index].text in design.found]
    terms = [] if found.curve else terms
    single = [term for term in terms if len(term.variables) == 1]
    if curved := list(dict.fromkeys(term.variables[0] for term in single if term.node.text != CATEGORY)):
        names = listing(curved, _NAMED_CHANGES)
        clauses.append(
            f"the effect of {names} is curved" if len(curved) == 1 else f"the effects of {names} are curved"
        )
    if codes := [term.variables[0] for term in single if term.node.text == CATEGORY]:
        clauses.append(f"the values of {listing(codes, _NAMED_CHANGES)} act as categories")
    if pairs := list(dict.fromkeys(frozenset(term.variables) for term in terms if len(term.variables) > 1)):
        first = next(term.variables for term in terms if len(term.variables) > 1)
        others = f" (and so {'does one more pair' if len(pairs) == 2 else f'do {len(pairs) - 1} more pairs'})"
        clauses.append(f"{listing(first)} act together" + others * (len(pairs) > 1))
    if errors.spreads:
        clauses.append(f"the spread {errors.spread_in_words}")
    if errors.tails < np.inf:
        clauses.append("the errors have heavy tails")
    if serial := errors.serial:
        clauses.append(f"{serial.in_words}, which the choice, the intervals and the forecasts allow for")
    return clauses


def _choice(found: Recommendation) -> Iterator[Part | str]:
    design, model, outliers = found.design, found.model, found.outliers
    names = design.texts(model)
    if len(names) > _NAMED_FOUND_TERMS and not design.found.isdisjoint(names):
        used = {name for index in model for name in design.terms[index].variables}
        names = tuple(name for name in (*design.table.names, "row") if name in used)
    yield "Use "
    phrase = curve_phrase(found.curve) if found.curve else listing(names, _NAMED_TERMS)
    yield Part(phrase or "the constant alone", Topic.MODEL)
    if found.fit.ordinary.exact:
        yield ", which fits exactly"
    elif found.criterion != SCORE:
        yield f", the best model {'' if found.proven else 'found '}by {CRITERIA[found.criterion]}"
    if not len(outliers):
        yield "; "
        yield Part(
            "no row is an outlier" if found.tested else "there are too few rows to test for outliers",
            Topic.OUTLIERS,
        )
        yield "."
        return
    several = len(outliers) > 1
    yield (
        "," * (found.criterion == SCORE)
        + f" without {count(len(outliers), 'outlier') if several else 'one outlier'} ("
    )
    yield Part(rows_phrase(outliers, _NAMED_ROWS), Topic.OUTLIERS)
    yield f"); with {'them' if several else 'it'}, "
    shift = _largest_shift(found) if model == found.all_rows_model else ""
    if found.curve:
        yield Part(shift or "no parameter moves by a standard error", Topic.ALL_ROWS)
    elif model == found.all_rows_model:
        yield Part(
            "the choice is the same" + f", but the coefficient of {shift}" * bool(shift), Topic.ALL_ROWS
        )
    else:
        yield Part(f"the choice {change_between(design, model, found.all_rows_model)}", Topic.ALL_ROWS)
    yield "."
    if found.apart and len(found.outliers) == 1:
        yield " It lies far from the other rows, so it had no say in the model."
    elif found.apart:
        yield " They are a group apart, far from the other rows, so they had no say in the model."


def _largest_shift(found: Recommendation) -> str:
    """Of a term's coefficient, if it is over a standard error."""
    fit, first = found.fit, int(found.fit.design.intercept)
    shifts = np.abs(found.all_rows_fit.coefficients - fit.coefficients) / np.where(
        fit.standard_errors > 0, fit.standard_errors, np.nan
    )
    if not np.any(shifts[first:] > 1):
        return ""
    j = first + int(np.nanargmax(shifts[first:]))
    for digits in range(3, 16):  # as many as tell them apart
        before, after = (number(each.coefficients[j], digits) for each in (fit, found.all_rows_fit))
        if before != after:
            break
    return f"{fit.names[j]} goes from {before} to {after}"


def _form(found: Recommendation) -> Iterator[Part | str]:
    if clauses := findings_in(found):
        yield f"Here {'; '.join(clauses) if len(clauses) > 2 else ', and '.join(clauses)}."


def _doubts(found: Recommendation) -> Iterator[str]:
    design = found.design
    offered = design.table.row_count - len(found.spec.excluded_rows)
    if design.rows_used < _ENOUGH_ROWS * offered:
        yield f"Missing values leave only {design.rows_used:,} of {offered:,} rows."
    if not found.spec.terms:
        yield "There are no terms to choose from: add one, such as a time trend."
    if not found.proven and found.criterion == SCORE and design.candidates > _FEW_TERMS:
        yield f"It is the best model found among {design.candidates:,} terms, not a proven one."
    yield from found.doubts


def _alternatives(found: Recommendation) -> Iterator[Part | str]:
    if found.better:
        yield "Another form fits clearly better: "
        yield Part(f"try {outline(found.better)}", Topic.BETTER_FORM)
        yield "."
    elif curve := found.curve:
        if rivals := rivals_phrase(curve):
            yield Part(rivals, Topic.RUNNERS_UP)
        elif curve.other and curve.lead < CLEARLY:
            yield Part(f"A close rival is {outline(curve.other)}", Topic.RUNNERS_UP)
        else:
            return
        yield ": a good fit is no proof of a mechanism."
    elif found.rival:
        keeps_all = " that keeps every row" * (len(found.outliers) > 0 and not found.rival.outliers)
        yield f"A close rival{keeps_all} is {outline(found.rival)}."
    elif others := found.runners_up:
        change = change_between(found.design, found.model, others[0])
        if len(others) == 1:
            yield Part(f"A model that {change}", Topic.RUNNERS_UP)
            yield " is about as good."
        else:
            more = " or more" * (len(others) == len(found.best_models) - 1)
            yield Part(f"{len(others):,}{more} other models", Topic.RUNNERS_UP)
            yield f" are about as good (the next {change})."
