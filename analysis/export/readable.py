"""Equations for reading, not for typing back in."""

import re

from analysis.arrays import Floats
from analysis.fitting.equation import equation
from analysis.model.design import Design, Model
from analysis.model.expression import quote

_WORDS_AND_UNIT = re.compile(r"[^\W\d][\w .%°]*(\([^()]*\))?")


def readable_equation(design: Design, model: Model, coefficients: Floats) -> str:
    """Without backticks. A name that could pass for arithmetic, as “a-b” or “2020”, stands in quotes."""
    names = {quote(name): name for name in design.table.names}

    def plain(match: re.Match[str]) -> str:
        if (name := names.get(match.group())) is None:
            return match.group()
        return name if _WORDS_AND_UNIT.fullmatch(name) else f"“{name}”"

    return re.sub(r"`(?:[^`]|``)*`", plain, equation(design, model, coefficients))
