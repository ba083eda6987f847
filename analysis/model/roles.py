"""Each column's role. Roles are not stored: they are read from the model's request and written to it."""

from collections.abc import Collection
from dataclasses import replace
from typing import Literal

from analysis.data.table import Table
from analysis.errors import InputError
from analysis.model.editing import Edits, columns_used, ingredients
from analysis.model.evaluation import categories_in
from analysis.model.expression import parse, quote, tokens
from analysis.model.library import with_terms, without_terms_using
from analysis.model.spec import ModelSpec

Role = Literal["response", "predictor", "weight", "label", "ignored"]


def roles_of(spec: ModelSpec, table: Table) -> dict[str, Role]:
    """A column that serves twice has the later of these roles."""
    uses: list[tuple[str | None, Role]] = [(spec.label, "label")]
    uses += [(term.text, "predictor") for term in spec.active_terms]
    uses += [(spec.weights, "weight"), (spec.response, "response")]
    roles: dict[str, Role] = dict.fromkeys(table.names, "ignored")
    for text, role in uses:
        for name in (text,) if text in roles else columns_used(text, table):
            roles[name] = role
    return roles


def with_role(spec: ModelSpec, names: Collection[str], role: Role, edits: Edits, table: Table) -> ModelSpec:
    """Only "predictor" and "ignored" can be given to several columns. No term is lost: it is turned off."""
    roles = roles_of(spec, table)
    if not (names := [name for name in names if roles[name] != role]):
        return spec
    if role == "response":
        return with_response(spec, names[0], edits, table)
    if role == "weight":
        _require_numbers(names[0], table, "A weight")
    spec = _released(spec, set(names), table)
    if role == "predictor":
        return with_terms(spec, names, table)
    if role == "weight":
        return replace(spec, weights=names[0])
    return replace(spec, label=names[0]) if role == "label" else spec


def with_response(spec: ModelSpec, text: str, edits: Edits, table: Table) -> ModelSpec:
    """A column cannot explain itself, and the column that was explained before becomes a predictor."""
    _require_numbers(text, table, "The response")
    before, after = columns_used(spec.response, table), columns_used(text, table)
    if not after:
        raise InputError(f"The response must use a column, and “{text}” uses none.")
    related = ingredients(after, edits, table)
    freed = [name for name in sorted(before) if related.isdisjoint(ingredients([name], edits, table))]
    return replace(
        with_terms(_released(spec, after - before, table), freed, table), response=text, response_before=""
    )


def without_column_in(spec: ModelSpec, name: str, table: Table) -> ModelSpec:
    return _released(without_terms_using(spec, [name], table), {name}, table)


def inside_log(text: str, table: Table) -> str | None:
    """The x of `log(x)`, or None if the expression is no natural logarithm."""
    if not columns_used(text, table) or (node := parse(text, table)).kind != "call" or node.text != "log":
        return None
    if node.arguments[0].kind == "column":
        return node.arguments[0].text
    words = list(tokens(text))
    opening = next(index for index, word in enumerate(words) if word.kind == "name") + 1
    return text[words[opening].end : words[-opening].start].strip()


def log_toggled(text: str, table: Table) -> str:
    column = table.find(text)
    return inside_log(text, table) or f"log({quote(column.name) if column else text})"


def _require_numbers(text: str, table: Table, purpose: str) -> None:
    if categories := categories_in(parse(text, table), table):
        raise InputError(f"{purpose} must be a number, but “{categories[0]}” is a category or text.")


def _released(spec: ModelSpec, names: set[str], table: Table) -> ModelSpec:
    def uses(text: str | None) -> bool:
        return not names.isdisjoint(columns_used(text, table))

    return replace(
        spec,
        response="" if uses(spec.response) else spec.response,
        response_before="" if uses(spec.response) else spec.response_before,
        terms=tuple(
            replace(term, state="off", found=False) if uses(term.text) else term for term in spec.terms
        ),
        weights=None if uses(spec.weights) else spec.weights,
        label=None if uses(spec.label) else spec.label,
    )
