"""The stated limits. Input past one is refused before any real work is done."""

from analysis.errors import InputError

ROWS = 2_000_000
COLUMNS = 5_010  # the terms, a response, and a few labels and weights
CELLS = 50_000_000
TERMS = 5_000
SEARCHED_WHOLE = 200  # candidate terms; more are screened first
SEARCHED_COLUMNS = 500  # beside those of the widest term; likewise
EXPRESSION_LENGTH = 1_000
EXPRESSION_DEPTH = 50
PARAMETERS = 40
CURVE_COEFFICIENTS = 300
READINGS = 10_000
LEVELS = 1_000
UNPACKED_BYTES = 2_000_000_000
DESIGN_CELLS = 100_000_000


def refuse_above(limit: int, count: int, what: str, remedy: str) -> None:
    """`what` names the things counted, as in "rows in the table"."""
    if count > limit:
        raise InputError(f"There are {count:,} {what}; the limit is {limit:,}. {remedy}")
