"""A file that can be read in more than one way."""

from analysis.data.notes import quoted
from analysis.data.options import ReadOptions
from analysis.errors import InputError
from analysis.wording import listing


class Ambiguity(InputError):
    """The field `option` of `ReadOptions` would settle it, so the window offers the preview."""

    def __init__(self, problem: str, option: str, *values: str) -> None:
        self.option = option
        declared = ReadOptions.options()[option]
        flags = " or ".join(f"{declared.flag} {value}" for value in values) or str(declared.flag)
        super().__init__(problem, f"Choose the {declared.label.lower()}.", flags=[flags])


def named_part(wanted: str, names: list[str], what: str) -> str:
    """By its name, its name in any case, or its place."""
    places = {str(place): name for place, name in enumerate(names, 1)}
    found = places | {name.casefold(): name for name in names}
    if wanted in names or wanted.casefold() in found:
        return wanted if wanted in names else found[wanted.casefold()]
    problem = f"There is no {what} {quoted(wanted)}, only {listing(map(quoted, names), 20)}."
    raise Ambiguity(problem, "sheet", "NAME")
