"""How the plots look. Kept in the project, so that a figure can be made again."""

import re
from dataclasses import dataclass

from analysis.options import TEXT, Kind, Settings, choice, option, real, whole

LINE_TYPES = ("solid", "dash", "dot", "dash-dot")
STATISTICS = {"cp": "Cp", "aic": "AIC − median", "raw-aic": "AIC"}

_COLOUR_NAMES = (
    "black",
    "blue",
    "brown",
    "cyan",
    "gray",
    "green",
    "magenta",
    "orange",
    "purple",
    "red",
    "teal",
)
_COLOUR = Kind(
    f"a colour such as #0072b2, or one of {', '.join(_COLOUR_NAMES)}",
    str.lower,
    lambda text: text in _COLOUR_NAMES or bool(re.fullmatch("#[0-9a-f]{6}", text)),
)
_SHORT_NAME = Kind("of the form term = name", str, lambda text: all(map(str.strip, text.rpartition("="))))
_LIMIT = real(-1e100, 1e100)
_WIDTH = real(0, 20)
_POINTS = whole(5, 40)


@dataclass(frozen=True)
class PlotStyle(Settings):
    """Font sizes hold for every plot, and the rest for the forward plot."""

    statistic: str = option("cp", "Statistic", "What the forward plot follows.", choice(STATISTICS))
    title: str | None = option(None, "Title", "The text above the forward plot.", TEXT)
    x_label: str | None = option(None, "x label", "The text under the horizontal axis.", TEXT)
    y_label: str | None = option(None, "y label", "The text beside the vertical axis.", TEXT)
    x_from: float | None = option(None, "x from", "The first step shown.", _LIMIT)
    x_to: float | None = option(None, "x to", "The last step shown.", _LIMIT)
    y_from: float | None = option(None, "y from", "The bottom of the plot.", _LIMIT)
    y_to: float | None = option(None, "y to", "The top of the plot.", _LIMIT)
    label_steps: tuple[int, ...] = option(
        (), "Label at steps", "Further steps at which to name the curves: 48, 64.", whole(1), repeated=True
    )
    short_names: tuple[str, ...] = option(
        (), "Short names", "Names for terms in labels: time = T | humidity = 6.", _SHORT_NAME, repeated=True
    )
    curve_width: float = option(1.4, "Curve width", "Of the shortlisted models, in pixels.", _WIDTH)
    envelope_width: float = option(1.0, "Envelope width", "Of the envelopes, in pixels.", _WIDTH)
    label_size: int = option(9, "Label size", "Of titles and labels, in points.", _POINTS)
    tick_size: int = option(8, "Number size", "Of the numbers on the axes, in points.", _POINTS)
    colours: tuple[str, ...] = option(
        (), "Colours", "Given to the curves in turn: blue | #d55e00 | green.", _COLOUR, repeated=True
    )
    line_types: tuple[str, ...] = option(
        (),
        "Line types",
        f"Given to the curves in turn: {' | '.join(LINE_TYPES)}.",
        choice({name: name for name in LINE_TYPES}),
        repeated=True,
    )

    def short_label(self, terms: tuple[str, ...]) -> str:
        pairs = (entry.rpartition("=") for entry in self.short_names)
        names = {term.strip(): name.strip() for term, _, name in pairs}
        return ", ".join(names.get(term, term) for term in terms) or "constant only"
