"""A table of results. The window, the terminal, the exports and the report all show the same one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.wording import number


@dataclass(frozen=True, eq=False)
class Field:
    heading: str
    values: Sequence[Any] | NDArray[Any]  # text, whole numbers or floats; NaN and None are empty
    meaning: str = ""
    digits: int = 5
    least: float | None = None  # a smaller value is shown only as below this

    @property
    def is_text(self) -> bool:
        return len(self.values) > 0 and isinstance(self.values[0], str)

    def text(self, index: int) -> str:
        value = self.values[index]
        if isinstance(value, bool | np.bool_):
            return "yes" if value else ""
        if self.least is not None and value < self.least:
            return f"< {self.least:g}"
        return str(value) if isinstance(value, str | int | np.integer) else number(value, self.digits)


@dataclass(frozen=True, eq=False)
class Sheet:
    title: str
    fields: Sequence[Field]

    def __len__(self) -> int:
        return len(self.fields[0].values) if self.fields else 0
