"""Which terms are the lower terms of which, read from their expressions."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from analysis.model.design import DesignTerm
from analysis.model.expression import Node, fold, signature

Powers = Counter[Hashable]  # the power of each factor; empty for a constant


def lower_terms(terms: Sequence[DesignTerm]) -> tuple[frozenset[int], ...]:
    """For each term, those of the library that divide it: a²·b has a, a², b and a·b.

    Of terms that differ only in units or origin, such as x and 2*x, one stands for all: a model cannot
    hold both.
    """
    powers = [fold(term.node, _powers) for term in terms]
    standing: dict[frozenset[tuple[Hashable, int]], int] = {}
    for index in sorted(range(len(terms)), key=lambda index: not terms[index].forced):
        if powers[index]:
            standing.setdefault(frozenset(powers[index].items()), index)
    by_factor = defaultdict(list)  # each term under one of its factors, so that not all pairs are compared
    for index in standing.values():
        by_factor[next(iter(powers[index]))].append(index)
    return tuple(
        frozenset(i for factor in own for i in by_factor[factor] if powers[i] < own) for own in powers
    )


def _powers(node: Node, arguments: list[Powers]) -> Powers:
    """Products and whole powers are taken apart. Anything else, such as log(x) or x^0.5, is one factor."""
    varying = [argument for argument in arguments if argument]
    if not varying and node.kind not in ("column", "row"):
        return Counter()
    operator = node.text if node.kind == "operator" else ""
    if operator == "*":
        return arguments[0] + arguments[1]
    if (operator in ("+", "-") and len(varying) == 1) or (operator == "/" and not arguments[1]):
        return varying[0]
    if operator == "^" and node.arguments[1].kind == "number":
        exponent = float(node.arguments[1].text)
        if exponent.is_integer():
            return +Counter({factor: power * int(exponent) for factor, power in arguments[0].items()})
    return Counter([signature(node)])
