"""A file that can be read in more than one way."""

from analysis.data.options import ReadOptions
from analysis.errors import InputError


class Ambiguity(InputError):
    """The field `option` of `ReadOptions` would settle it, so the window offers the preview."""

    def __init__(self, problem: str, option: str, *values: str) -> None:
        self.option = option
        declared = ReadOptions.options()[option]
        flags = " or ".join(f"{declared.flag} {value}" for value in values) or declared.flag
        super().__init__(f"{problem} Choose the {declared.label.lower()} ({flags}).")
