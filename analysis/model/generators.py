"""The palette: families of terms made from columns. A new family is one more entry in `GENERATORS`."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from analysis import limits
from analysis.arrays import Floats
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.model.evaluation import categories_in, evaluate
from analysis.model.expression import Node, columns_in, operand, parse, walk
from analysis.options import Kind, Option, whole
from analysis.work import Work

_FRACTIONAL_POWERS = ("-2", "-1", "-0.5", "0", "0.5", "1", "2", "3")  # 0 stands for the logarithm


@dataclass(frozen=True)
class Generator:
    title: str
    help: str
    # From the columns as operands, the numbers of the parameter as typed, and the table.
    make: Callable[[Sequence[str], Sequence[str], Table], Iterable[str]]
    parameter: Option | None = None
    takes_categories: bool = False
    fewest_columns: int = 1


def generate(
    generator: Generator, names: Sequence[str], typed: str, table: Table, work: Work
) -> tuple[str, ...]:
    """`names` are columns, or `row`; `typed` is the text given for the generator's parameter."""
    if len(names) < generator.fewest_columns:
        raise InputError("Tick a column." if generator.fewest_columns == 1 else "Tick two or more columns.")
    for name in () if generator.takes_categories else names:
        if categories_in(parse(name, table), table):
            raise InputError(f"“{name}” is a category, and these terms need numbers. Untick it.")
    operands = [operand(name, table) for name in names]
    made = generator.make(operands, _numbers(generator.parameter, typed), table)
    texts = tuple(itertools.islice(made, limits.TERMS + 1))
    if len(texts) > limits.TERMS:
        raise InputError(f"That makes more terms than the limit of {limits.TERMS:,}. Ask for fewer.")
    binary = {name for name in names if (column := table.find(name)) and _has_two_values(column.values)}
    kept = tuple(text for text in dict.fromkeys(texts) if not (binary and _bends(parse(text, table), binary)))
    if texts and not kept:
        raise InputError(
            f"“{min(binary)}” has only two values, so it has no shape to find. Tick another column."
        )
    return kept


def _has_two_values(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return bool(len(known) and np.all((known == known.min()) | (known == known.max())))


def _bends(term: Node, columns: set[str]) -> bool:
    """Any function of a column with two values is that column again."""
    parts = (node for node in walk(term) if node.arguments and node.text != "*")
    return any(columns.intersection(columns_in(node)) for node in parts)


def _numbers(parameter: Option | None, typed: str) -> list[str]:
    if parameter is None:
        return []
    words = typed.replace(",", " ").replace("−", "-").split() if parameter.repeated else [typed.strip()]
    if not words and parameter.default:
        words = [""]
    values = [parameter.parse(word) for word in words]
    parameter.check(values if parameter.repeated else values[0])
    return [parameter.kind.show(value) for value in values]


def _value(text: str) -> float:
    """Of a number or a fraction."""
    top, slash, bottom = text.partition("/")
    return float(top) / (float(bottom) or math.nan) if slash else float(top)


def _written(text: str) -> str:
    """As an expression reads it. A fraction stays one: 1/3 has no decimal form."""
    if not math.isfinite(_value(text)):
        raise ValueError(text)
    return "/".join(f"{float(part):.15g}" for part in text.split("/"))


_NUMBERS = Kind("numbers such as 2, -0.5 or 1/3", _written)
_POSITIVE = Kind("positive numbers such as 12 or 365.25", _written, lambda text: _value(text) > 0)
_DEGREE = Option("Degree", "The degree is the highest power.", whole(1, 30), None, False, "2")


def _list_of(label: str, help: str, kind: Kind, default: str) -> Option:
    return Option(label, help, kind, None, True, default)


def _bracketed(number: str) -> str:
    return f"({number})" if "/" in number or number.startswith("-") else number


def _power(x: str, exponent: str) -> str:
    familiar = {"1": x, "-1": f"1/{x}", "0.5": f"sqrt({x})", "1/2": f"sqrt({x})"}
    return familiar.get(exponent, f"{x}^{_bracketed(exponent)}")


def _each(
    terms: Callable[[str, Sequence[str]], Iterable[str]],
) -> Callable[[Sequence[str], Sequence[str], Table], Iterable[str]]:
    return lambda xs, numbers, _: (text for x in xs for text in terms(x, numbers))


def _exponentials(x: str, rates: Sequence[str]) -> Iterator[str]:
    return ({"1": f"exp({x})", "-1": f"exp(-{x})"}.get(rate, f"exp({rate}*{x})") for rate in rates)


def _waves(x: str, periods: Sequence[str]) -> Iterator[str]:
    return (f"{wave}(2*pi*{x}/{_bracketed(period)})" for period in periods for wave in ("sin", "cos"))


def _fractional(x: str, _: Sequence[str]) -> Iterator[str]:
    return (f"log({x})" if power == "0" else _power(x, power) for power in _FRACTIONAL_POWERS)


def _repeated_fractional(x: str, _: Sequence[str]) -> Iterator[str]:
    for power in _FRACTIONAL_POWERS:
        yield {"0": f"log({x})^2", "-1": f"log({x})/{x}"}.get(power, f"{_power(x, power)}*log({x})")


def _hinges(xs: Sequence[str], knots: Sequence[str], table: Table) -> Iterator[str]:
    for x in xs:
        for knot in knots or _quartiles(x, table):
            yield f"max({x} + {knot[1:]}, 0)" if knot.startswith("-") else f"max({x} - {knot}, 0)"


def _quartiles(x: str, table: Table) -> list[str]:
    """Rounded to about a hundredth of the range, so that the terms are easy to read."""
    values = evaluate(parse(x, table), table)
    values = values[~np.isnan(values)]
    if not len(values) or not 0 < (spread := float(values.max()) - float(values.min())) < math.inf:
        raise InputError(f"“{x}” does not vary, so a line in it cannot bend. Untick it.")
    decimals = 2 - math.floor(math.log10(spread))
    quartiles = np.quantile(values, [0.25, 0.5, 0.75]).tolist()
    return [f"{round(quartile, decimals) + 0:.15g}" for quartile in quartiles]


def _polynomial(xs: Sequence[str], degree: Sequence[str], _: Table) -> Iterator[str]:
    for total in range(1, int(degree[0]) + 1):
        for factors in itertools.combinations_with_replacement(xs, total):
            yield "*".join(_power(x, str(times)) for x, times in Counter(factors).items())


GENERATORS = (
    Generator(
        "Polynomial",
        "Every power of each column up to a degree: a smooth curve.",
        _each(lambda x, degree: (_power(x, str(power)) for power in range(1, int(degree[0]) + 1))),
        _DEGREE,
    ),
    Generator(
        "Polynomial in several columns",
        "Every power and product of the columns up to a degree: a smooth surface.",
        _polynomial,
        _DEGREE,
        fewest_columns=2,
    ),
    Generator(
        "Interactions",
        "The product of each pair: the effect of one column depends on the other. Categories can take part.",
        lambda xs, *_: map("*".join, itertools.combinations(xs, 2)),
        takes_categories=True,
        fewest_columns=2,
    ),
    Generator(
        "Powers",
        "Each column raised to the powers that you list.",
        _each(lambda x, powers: (_power(x, power) for power in powers)),
        _list_of("Powers", "Powers may be such as 2, -1 or 3/2.", _NUMBERS, "2, 3"),
    ),
    Generator(
        "Roots",
        "Growth that slows down. Undefined below zero.",
        _each(lambda x, roots: (_power(x, f"1/{root}") for root in roots)),
        _list_of("Roots", "2 is the square root, and 3 the cube root.", whole(2, 100), "2"),
    ),
    Generator(
        "Logarithm",
        "Each doubling has the same effect. Undefined at zero and below.",
        _each(lambda x, _: [f"log({x})"]),
    ),
    Generator("Reciprocal", "An effect that levels off. Undefined at zero.", _each(lambda x, _: [f"1/{x}"])),
    Generator(
        "Exponentials",
        "Growth, or with a negative rate decay, by a fixed factor for each unit.",
        _each(_exponentials),
        _list_of("Rates", "A rate is the r of exp(r*x).", _NUMBERS, "1, -1"),
    ),
    Generator(
        "x^log(x)",
        "A power that grows with the column. Undefined at zero and below.",
        _each(lambda x, _: [f"{x}^log({x})"]),
    ),
    Generator(
        "Sine and cosine",
        "A cycle, such as the seasons. Dates count in days.",
        _each(_waves),
        _list_of("Periods", "A period is in the column's units.", _POSITIVE, "12"),
    ),
    Generator(
        "Hinges",
        "A straight line that bends at each knot.",
        _hinges,
        _list_of("Knots", "With no knots given, each column's quartiles are used.", _NUMBERS, ""),
    ),
    Generator(
        "Fractional polynomial",
        "The powers -2, -1, -1/2, 1/2, 1, 2 and 3, and the logarithm. For positive columns.",
        _each(_fractional),
    ),
    Generator(
        "Fractional, repeated powers",
        "Each term of the fractional polynomial times the logarithm. For positive columns.",
        _each(_repeated_fractional),
    ),
)
