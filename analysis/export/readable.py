"""Equations for reading, not for typing back in."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from analysis.arrays import Floats
from analysis.model.expression import quote

if TYPE_CHECKING:
    from analysis.fitting.fit import Fit

_WORDS_AND_UNIT = re.compile(r"[^\W\d][\w .%°]*(\([^()]*\))?")


def readable_equation(fit: Fit, coefficients: Floats | None = None) -> str:
    """Without backticks. A name that could pass for arithmetic, as “a-b” or “2020”, stands in quotes."""
    names = {quote(name): name for name in fit.design.table.names}

    def plain(match: re.Match[str]) -> str:
        if (name := names.get(match.group())) is None:
            return match.group()
        return name if _WORDS_AND_UNIT.fullmatch(name) else f"“{name}”"

    return re.sub(r"`(?:[^`]|``)*`", plain, fit.equation(coefficients))
