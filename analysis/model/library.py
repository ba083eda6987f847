"""Changing the library of terms."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from analysis.data.table import Table
from analysis.errors import InputError
from analysis.model.building import build_design, is_constant
from analysis.model.editing import Meaning, columns_used, meaning_of
from analysis.model.expression import parse
from analysis.model.spec import ModelSpec, Term, TermState
from analysis.work import Work


def with_terms(
    spec: ModelSpec, texts: Iterable[str], table: Table, state: TermState = "candidate"
) -> ModelSpec:
    """Add terms. One that the library has already, in any spelling, is turned on or forced instead."""
    terms = list(spec.terms)
    places = {meaning_of(term.text, table): place for place, term in reversed(list(enumerate(terms)))}
    for text in texts:
        place = places.setdefault(meaning_of(text, table), len(terms))
        if place == len(terms):
            terms.append(Term(text, state))
        elif terms[place].state != "forced":
            terms[place] = replace(terms[place], state=state)
    return replace(spec, terms=tuple(terms))


def with_state(spec: ModelSpec, texts: Collection[str], state: TermState) -> ModelSpec:
    return replace(spec, terms=tuple(replace(t, state=state) if t.text in texts else t for t in spec.terms))


def with_form_found(spec: ModelSpec, table: Table) -> ModelSpec:
    """Hand the form back to the recommendation, without what it found before."""
    kept = (term for term in spec.terms if not term.found or term.state == "forced" or table.find(term.text))
    terms = tuple(Term(term.text) if term.found and term.state == "off" else term for term in kept)
    response = spec.response_before or spec.response
    return replace(spec, form="auto", terms=terms, response=response, response_before="")


def without_terms(spec: ModelSpec, texts: Collection[str]) -> ModelSpec:
    return replace(spec, terms=tuple(term for term in spec.terms if term.text not in texts))


def without_terms_using(spec: ModelSpec, names: Iterable[str], table: Table) -> ModelSpec:
    columns = set(names)
    return without_terms(spec, {term.text for term in spec.terms if columns & columns_used(term.text, table)})


def constant_state(spec: ModelSpec, table: Table) -> TermState:
    """A constant among the terms, such as `1` or `x^0`, takes the place of the automatic one."""
    if states := {term.state for term in _constants(spec, table)} - {"off"}:
        return "forced" if "forced" in states else "candidate"
    return "forced" if spec.intercept else "off"


def with_constant(spec: ModelSpec, state: TermState, table: Table) -> ModelSpec:
    plain = "(1)" if table.find("1") else "1"
    texts = [term.text for term in _constants(spec, table)]
    spec = replace(with_state(spec, texts, "off"), intercept=state == "forced")
    if state != "candidate":
        return without_terms(spec, [plain])
    if texts:
        return with_state(spec, texts[:1], "candidate")
    return replace(spec, terms=(Term(plain), *spec.terms))


def fault_without_terms(table: Table, spec: ModelSpec, work: Work) -> str:
    """What is wrong with the response, the weights or the rows. Any other fault is the library's."""
    try:
        build_design(table, replace(spec, terms=(), intercept=True), work)
    except InputError as error:
        return str(error)
    return ""


def _constants(spec: ModelSpec, table: Table) -> list[Term]:
    def may_be_constant(meaning: Meaning) -> bool:
        return ("number", 0, 0) in meaning or (bool(meaning) and "column" not in [n[0] for n in meaning])

    possible = (term for term in spec.terms if may_be_constant(meaning_of(term.text, table)))
    return [term for term in possible if is_constant(parse(term.text, table))]
