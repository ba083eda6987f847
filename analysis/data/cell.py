"""Reading one typed cell."""

from collections.abc import Sequence

import numpy as np

from analysis.data.table import ColumnKind
from analysis.errors import InputError


def read_cell(text: str, kind: ColumnKind, levels: Sequence[str] = ()) -> float | str | None:
    """A number, days since 1970, or a level (spelled as in `levels`, if there); None if missing."""
    if not (text := text.strip()):
        return None
    try:
        if kind == "date":
            return float(np.datetime64(text, "s").astype(float) / 86_400)
        return float(text) if kind == "number" else text
    except ValueError:
        raise InputError(f"“{text}” is not a {kind}.") from None
