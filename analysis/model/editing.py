"""Keeping a list of edits and the model that rests on them in step. `table` is the prepared table."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

import msgspec

from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.model.expression import parse, quote, signature, tokens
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
from analysis.model.spec import ModelSpec

Edits = tuple[Edit, ...]
Meaning = tuple[tuple[str, str | float, int], ...]
# The window asks about each of perhaps thousands of terms after every edit.
_meanings: WeakKeyDictionary[Table, dict[str, Meaning]] = WeakKeyDictionary()


def meaning_of(text: str, table: Table) -> Meaning:
    """What two spellings of an expression share; empty if it cannot be read."""
    try:
        if column := table.find(text):
            return (("column", column.name, 0),)
        if text not in (known := _meanings.setdefault(table, {})):
            known[text] = signature(parse(text, table, parameters=True))
        return known[text]
    except InputError:
        return ()


def columns_used(text: str | None, table: Table) -> set[str]:
    return {str(name) for kind, name, _ in meaning_of(text or "", table) if kind == "column"}


def with_edit(edits: Edits, edit: Edit) -> Edits:
    """Add an edit. A change of kind that reverses the column's last one removes it, and so loses no digit."""
    own = [index for index, each in enumerate(edits) if each.column == edit.column]
    overruled = []
    while own and isinstance(edits[own[-1]], ReferenceLevel) and not isinstance(edit, CorrectCell):
        overruled.append(own.pop())
    reverses = bool(own) and {type(edits[own[-1]]), type(edit)} == {TreatAsCategory, TreatAsNumber}
    if reverses:
        overruled.append(own[-1])
    kept = tuple(each for index, each in enumerate(edits) if index not in overruled)
    return kept if reverses else (*kept, edit)


def is_added(name: str, edits: Edits) -> bool:
    return any(isinstance(edit, ComputedColumn | TimeTrend) and edit.column == name for edit in edits)


def ingredients(names: Iterable[str], edits: Edits, table: Table) -> set[str]:
    """These columns, and all those from which they are computed."""
    found = set(names)
    for edit in reversed(edits):
        if isinstance(edit, ComputedColumn) and edit.column in found:
            found.update(columns_used(edit.expression, table))
    return found


def without_column(name: str, edits: Edits, table: Table) -> Edits:
    """Take an added column away again."""
    for edit in edits:
        if isinstance(edit, ComputedColumn) and name in columns_used(edit.expression, table):
            raise InputError(f"“{edit.column}” is computed from “{name}”. Remove “{edit.column}” first.")
    return tuple(edit for edit in edits if edit.column != name)


def unused_name(wanted: str, table: Table) -> str:
    taken = {name.casefold() for name in table.names}
    names = (f"{wanted}{number}" if number > 1 else wanted for number in range(1, len(taken) + 2))
    return next(name for name in names if name.casefold() not in taken)


def check_new_name(name: str, edits: Edits, spec: ModelSpec, table: Table, instead_of: str = "") -> None:
    """Refuse a name that is taken, or that would change what an expression in use means, as `pi` may."""
    if not name:
        raise InputError("Give the column a name.")
    if name in table.names:
        raise InputError(f"There is a column “{name}” already. Choose another name.")
    others = (column for column in table.columns if column.name != instead_of)
    after = Table((*others, Column(name, "number", table.columns[0].values)))
    for text in _expressions(edits, spec):
        if meaning := meaning_of(text, table):
            wanted = tuple(("column", name, 0) if n == ("column", instead_of, 0) else n for n in meaning)
            if meaning_of(with_name(text, instead_of, name, table), after) != wanted:
                raise InputError(f"The name “{name}” would change the meaning of “{text}”. Choose another.")


def renamed(old: str, new: str, edits: Edits, spec: ModelSpec, table: Table) -> tuple[Edits, ModelSpec]:
    check_new_name(new, edits, spec, table, instead_of=old)

    def rewrite(text: str) -> str:
        return with_name(text, old, new, table)

    def moved(edit: Edit) -> Edit:
        if isinstance(edit, ComputedColumn):
            edit = ComputedColumn(edit.column, rewrite(edit.expression))
        return msgspec.structs.replace(edit, column=new) if edit.column == old else edit

    named_by_edit = is_added(old, edits) or any(isinstance(e, Rename) and e.column == old for e in edits)
    changed = (*map(moved, edits), *(() if named_by_edit else (Rename(new, old),)))
    return tuple(edit for edit in changed if edit != Rename(new, new)), replace(
        spec,
        response=rewrite(spec.response),
        response_before=spec.response_before and rewrite(spec.response_before),
        terms=tuple(replace(term, text=rewrite(term.text)) for term in spec.terms),
        weights=spec.weights and rewrite(spec.weights),
        label=spec.label and rewrite(spec.label),
    )


def with_name(text: str, old: str, new: str, table: Table) -> str:
    """The expression with a column called `new` in place of `old`, and otherwise as it was typed."""
    if old not in columns_used(text, table):
        return text
    if table.find(text):
        return new
    following = None
    for token in reversed(list(tokens(text))):
        is_function = following is not None and following[:2] == ("symbol", "(")
        column = table.find(token.text) if token.kind in ("name", "quoted") and not is_function else None
        if column and column.name == old:
            text = text[: token.start] + quote(new) + text[token.end :]
        following = token
    return text


def _expressions(edits: Edits, spec: ModelSpec) -> Iterator[str]:
    yield from (edit.expression for edit in edits if isinstance(edit, ComputedColumn))
    yield from filter(None, (spec.response, spec.weights, spec.label, *(term.text for term in spec.terms)))
