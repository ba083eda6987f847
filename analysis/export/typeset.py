"""A fitted model as HTML for reading. Every name is escaped, and lines break only between summands."""

import html
from collections.abc import Iterator, Mapping
from typing import ClassVar

from analysis.curves.fit import CurveFit
from analysis.export.notation import ATOM, POWER, PRODUCT, SUM, Notation, Written
from analysis.fitting.equation import digits_needed
from analysis.fitting.fit import Fit
from analysis.model.expression import Node, parse
from analysis.model.functions import CATEGORY
from analysis.work import Work

_GLUE = "\u00a0"
_MOST_GROUPS = 4
_SPACED = {"+": "+", "-": "−", "/": "/", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "<": "&lt;", ">": "&gt;"}


class _Html(Notation):
    symbols: ClassVar[dict[str, str]] = {key: _GLUE + sign + _GLUE for key, sign in _SPACED.items()} | {
        "*": "·"
    }

    def __init__(self, levels: Mapping[str, str] | None = None) -> None:
        """`levels` are those that the categories stand for, in one column of a term."""
        self._levels = levels or {}

    def number(self, value: float) -> Written:
        return _number(value, 15)

    def string(self, text: str) -> Written:
        return Written(html.escape(text))

    def column(self, name: str) -> Written:
        text = f"<i>{html.escape(name)}</i>"
        if name in self._levels:
            return Written(f"[{text}{_GLUE}={_GLUE}{html.escape(self._levels[name])}]")
        return Written(text, PRODUCT if any(sign in name for sign in "-+*/^") else ATOM)

    def constant(self, name: str) -> Written:
        return Written({"pi": "π"}.get(name, name))

    def call(self, function: str, arguments: list[Written]) -> Written:
        if function == CATEGORY:
            return arguments[0]
        if function == "sqrt":
            return Written("√" + self.within(arguments[0], ATOM), POWER)
        return Written(f"{function}({f',{_GLUE}'.join(each.text for each in arguments)})")

    def unary(self, operator: str, argument: Written) -> Written:
        written = super().unary(operator, argument)
        return written._replace(text="−" + written.text[1:]) if operator == "-" else written

    def binary(self, operator: str, left: Written, right: Written) -> Written:
        if operator != "^":
            return super().binary(operator, left, right)
        base = self.within(left, ATOM)
        if "<sup>" in right.text:  # Qt sets only one level
            return Written(f"{base}^({right.text})", POWER)
        return Written(f"{base}<sup>{right.text}</sup>", POWER)


def typeset(fit: Fit, _: Work) -> list[str]:
    """The equation; for a curve, its formula and then a line of parameters for each group."""
    response = _Html().write(parse(fit.design.response, fit.design.table)).text
    if isinstance(fit, CurveFit):
        return [f"{response} = {_Html().write(fit.setup.formula.node).text}", *_parameter_lines(fit)]
    digits, summands = digits_needed(fit.design, fit.model, fit.coefficients), list[str]()
    for value, factor in zip(fit.coefficients.tolist(), _factors(fit), strict=True):
        if value:
            sign = f" {'−' if value < 0 else '+'}{_GLUE}" if summands else "−" * (value < 0)
            summands.append(sign + _number(abs(value), digits).text + factor)
    return [f"{response} = {''.join(summands) or 0}"]


def _factors(fit: Fit) -> Iterator[str]:
    yield from [""] * fit.design.intercept
    for term in (fit.design.terms[index] for index in fit.model):
        for levels in term.column_levels:
            yield _factor(_Html(dict(zip(term.codings, levels, strict=True))), term.node)


def _factor(notation: _Html, node: Node) -> str:
    if node.text == "/" and node.arguments and node.arguments[0].kind == "number":
        top, bottom = node.arguments
        if float(top.text) == 1:
            return f"{_GLUE}/{_GLUE}{notation.within(notation.write(bottom), POWER)}"
    written = notation.write(node)
    return "·" + (f"({written.text})" if written.text[0].isdigit() else notation.within(written, PRODUCT))


def _parameter_lines(fit: CurveFit) -> Iterator[str]:
    setup, digits = fit.setup, digits_needed(fit.design, fit.model, fit.coefficients)
    if len(setup.labels) > _MOST_GROUPS:
        yield f"with parameters for each of {len(setup.labels):,} groups"
        return
    for label, values in zip(setup.labels, fit.coefficients[setup.problem.places].tolist(), strict=True):
        pairs = (
            f"<i>{html.escape(name)}</i>{_GLUE}={_GLUE}{_number(value, digits).text}"
            for name, value in zip(setup.formula.names, values, strict=True)
        )
        yield f"{html.escape(label)}: " * bool(label) + ",\u2002".join(pairs)


def _number(value: float, digits: int) -> Written:
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    if exponent:
        return Written(f"{mantissa}×10<sup>{int(exponent)}</sup>".replace("-", "−"), PRODUCT)
    return Written(mantissa.replace("-", "−"), SUM if value < 0 else ATOM)
