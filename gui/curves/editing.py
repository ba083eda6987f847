"""Changes to the project's curve. The first of them makes a recommended curve the user's own."""

from dataclasses import replace
from typing import Any

from analysis.curves.formula import read_formula
from analysis.curves.options import CurveOptions
from analysis.model.editing import columns_used
from analysis.model.expression import parameter_name
from gui.session import Session


def curve_of(session: Session) -> CurveOptions:
    return session.study.curve if session.project else CurveOptions()


def edit_curve(session: Session, step: str, /, **changes: Any) -> None:
    session.document.edit(step, curve=replace(curve_of(session), **changes))
    session.selection.set_models(())


def use_named(session: Session, name: str) -> None:
    """Another curve has other parameters, so what was said of the old ones goes."""
    before = curve_of(session)
    x = before.x or next(iter(columns_for_curve(session, "number", "date")), None)
    group = before.group if before.chosen else _category_in_answer(session)
    edit_curve(session, "Choose a Curve", name=name, formula=None, x=x, group=group, hints=(), shared=())


def use_formula(session: Session, text: str) -> None:
    """Raises InputError if it cannot be read."""
    if table := session.table:
        before, kept = curve_of(session), read_formula(text, table).names
        hints = tuple(hint for hint in before.hints if parameter_name(f"{{{hint.strip('{} ')}}}") in kept)
        shared = tuple(name for name in before.shared if name in kept)
        edit_curve(session, "Change Formula", formula=text, name=None, hints=hints, shared=shared)


def columns_for_curve(session: Session, *kinds: str) -> list[str]:
    """Those that the response does not use. The answer's come first, and then the library's."""
    if not (table := session.table) or not (project := session.project):
        return []
    taken, needed = columns_used(project.model.response, table), _columns_in_answer(session)
    used = {name for term in project.model.active_terms for name in columns_used(term.text, table)}
    names = (each.name for each in table.columns if each.kind in kinds and each.name not in taken)
    return sorted(names, key=lambda name: (name not in needed, name not in used))


def _columns_in_answer(session: Session) -> set[str]:
    found = session.recommending.complete
    return {name for index in found.model for name in found.design.terms[index].variables} if found else set()


def _category_in_answer(session: Session) -> str | None:
    needed = _columns_in_answer(session)
    return next((name for name in columns_for_curve(session, "category") if name in needed), None)
