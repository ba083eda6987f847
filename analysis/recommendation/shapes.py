"""The shapes that one number may take: a logarithm, a polynomial, a broken line, a category and so on."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.recommendation.prices import MONOTONE_SHAPES, OTHER_SHAPES, choice_price
from analysis.recommendation.sample import Sample

_LEAST_ROWS = 5  # beyond a knot, between two, or in a product
_LEAST_SHARE = 0.04
_CLIFF = 0.04  # of the range
_CLIFF_STEPS = 1.5  # between neighbouring values
_KNOTS = 10
_KNOTS_IN_ALL = 60  # shared out when the variables are few
_MOST_CODES = 12
_MOST_LABELS = 5  # so few consecutive numbers may be mere labels, whose logarithm would mean nothing
_LARGEST = 1e45  # its cube can still be squared
_LARGEST_CODE = 1e9
_LEAST_IN_LEVEL = 3
_POWERS = {"square": (2, 4), "cube": (3, 10)}  # the exponent, and the different values that it needs
_MEASURED = 8  # different values; a column with fewer holds codes or doses
_WIDE = 1.3  # the largest value over the smallest
_SKEWED = 0.8
_TWO_ROWS = 0.5  # of a column's variance
_TWO_OF_FEW = 12  # times the average row's part of it, which is more in a short table
_FAMILIES = {"sqrt": 16, "reciprocal": 32, "category": 64}


@dataclass(frozen=True)
class Shape:
    """How a term is made from a term of the library, which is called its variable."""

    kind: str  # "given", a key of MONOTONE_SHAPES, "category", "power", "above", "below" or "product"
    variable: int
    price: float = 0.0
    parents: tuple[int, ...] = ()  # places among the candidates
    number: float = 0.0  # the exponent or the knot
    logged: bool = False  # the variable's logarithm, or a power or a bend of that
    power_law: bool = False  # a logarithm that is as natural as the variable, beside that of the response

    @property
    def families(self) -> int:
        """A variable takes one shape, not a pile of them: a polynomial or a broken line, in x or in log x."""
        polynomial, broken = (4, 8) if self.logged else (1, 2)
        own = {"power": polynomial, "above": broken, "below": broken}
        return _FAMILIES.get(self.kind) or own.get(self.kind, polynomial | broken)

    @property
    def added(self) -> bool:
        return self.kind in ("power", "above", "below", "product")


def shapes_of(sample: Sample, variable: int, first: int, rivals: int) -> list[tuple[Shape, Floats]]:
    """With their columns. They will stand from place `first`, and `rivals` variables are being shaped."""
    term = sample.design.terms[variable]
    own, all_rows = sample.X[term.first_column], sample.design.X[:, term.first_column]
    values, counts = np.unique(own, return_counts=True)
    if len(values) < 3 or not 1 / _LARGEST < np.abs(values).max() < _LARGEST:
        return []
    found: list[tuple[Shape, Floats]] = []
    unit, choice, least = float(np.abs(values).max()), choice_price(rivals), all_rows.min()
    x = own / unit
    codes = []
    if term.node.kind == "column" and _are_codes(values, counts) and np.isin(all_rows, values).all():
        indicators = (x == values[1:, None] / unit).astype(float)
        codes.append((Shape("category", variable, OTHER_SHAPES["category"] + choice), indicators))
        if np.ptp(values) < len(values) <= _MOST_LABELS:
            return codes
    bases = {False: (variable, x)}
    if least > 0:
        bases[True] = (first, np.log(x))
        is_wide = len(values) >= _MEASURED and values[-1] > _WIDE * values[0]
        found.append(
            (Shape("log", variable, MONOTONE_SHAPES["log"], logged=True, power_law=is_wide), bases[True][1])
        )
        if not rests_on_two_rows(inverse := x.min() / x):
            found.append((Shape("reciprocal", variable, MONOTONE_SHAPES["reciprocal"]), inverse))
    if least >= 0:
        found.append((Shape("sqrt", variable, MONOTONE_SHAPES["sqrt"]), np.sqrt(x)))
    found += codes

    for logged, (parent, base) in bases.items():
        for name, (exponent, needed) in _POWERS.items():
            if len(values) < needed or rests_on_two_rows(power := (base - base.mean()) ** exponent):
                break
            found.append(
                (Shape("power", variable, OTHER_SHAPES[name] + choice, (parent,), exponent, logged), power)
            )
            parent = first + len(found) - 1

    logged, price = bool(least > 0 and is_evener_as_log(x)), OTHER_SHAPES["bend"] + choice
    knots = _knots(values, counts, max(_KNOTS, _KNOTS_IN_ALL // (rivals + 2)))
    bends = {kind: bend_column(own, kind, knots[:, None], logged) for kind in ("above", "below")}
    # Beside the column itself, either side of a knot makes the other.
    sound = ~(rests_on_two_rows(bends["above"]) | rests_on_two_rows(bends["below"]))
    last, reach = None, cliff_width(own, logged)
    for place in np.flatnonzero(sound):
        if last is None or not are_close(knots[place], last, reach, logged):
            last = float(knots[place])
            found += [(Shape(kind, variable, price, (), last, logged), bends[kind][place]) for kind in bends]
    return found


def bend_column(x: Floats, kind: str, knot: Floats | float, logged: bool) -> Floats:
    held = np.maximum(x, knot) if kind == "above" else np.minimum(x, knot)
    return np.log(held) if logged else held - knot * (kind == "above")


def cliff_width(x: Floats, logged: bool) -> float:
    """Two knots closer than this make a cliff, which a few rows can buy."""
    x = np.log(x) if logged else x
    low, high = np.quantile(x, [0.05, 0.95])
    return float(max(_CLIFF * (high - low), _CLIFF_STEPS * np.median(np.diff(np.unique(x)))))


def are_close(knots: Floats | float, other: float, width: float, logged: bool) -> Mask:
    return np.asarray(np.abs(np.log(knots / other) if logged else knots - other) < width)


def is_evener_as_log(x: Floats) -> bool:
    return abs(_skewness(np.log(x))) < _skewness(x) - _SKEWED


def is_measured(x: Floats) -> bool:
    return len(np.unique(x)) >= _MEASURED


def rows_needed(n: float) -> float:
    """For a part of a model that only some of n rows bear on."""
    return max(_LEAST_ROWS, _LEAST_SHARE * n)


def rests_on_two_rows(columns: Floats) -> Mask:
    """By column. Such a term would fit those rows whatever their response, and say little about any other."""
    squares = (columns - columns.mean(axis=-1, keepdims=True)) ** 2
    share = max(_TWO_ROWS, _TWO_OF_FEW / columns.shape[-1])
    return np.asarray(np.partition(squares, -2)[..., -2:].sum(axis=-1) > share * squares.sum(axis=-1))


def _are_codes(values: Floats, counts: Ints) -> bool:
    are_whole = not np.any(values % 1) and np.abs(values).max() < _LARGEST_CODE
    return bool(are_whole and len(values) <= _MOST_CODES and counts.min() >= _LEAST_IN_LEVEL)


def _knots(values: Floats, counts: Ints, most: int) -> Floats:
    """Values of the data at even quantiles, with enough rows on either side."""
    up_to, n = np.cumsum(counts), int(counts.sum())
    usable = np.flatnonzero(np.minimum(up_to - counts, n - up_to) >= rows_needed(n))
    if not len(usable):
        return values[:0]
    low, high = up_to[usable[[0, -1]]]
    most = min(most, int(high - low) // _LEAST_ROWS + 1)  # a zigzag through a few rows is no shape
    if len(usable) > most:
        wanted = np.linspace(low, high, most) if most > 1 else np.array([(low + high) / 2])
        usable = np.unique(np.searchsorted(up_to, wanted - 1e-9))
    return values[usable]


def _skewness(x: Floats) -> float:
    centred = (x - x.mean()) / (np.ptp(x) or 1.0)
    squares = centred * centred
    return float(np.mean(squares * centred) / (np.mean(squares) ** 1.5 or 1.0))
