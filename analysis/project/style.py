"""How the plots look. Kept in the project, so that a figure can be made again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from analysis.model.design import ModelTexts
from analysis.options import TEXT, Kind, Settings, choice, option, real, whole

LINE_TYPES = ("solid", "dash", "dot", "dash-dot")
FORWARD_PLOT = "Forward plot"
POINTS = {"rows": "Every row", "sd": "Mean ± SD", "se": "Mean ± SE"}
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
_FAMILY = Kind("the name of a font", str, lambda text: bool(re.fullmatch(r"[\w .\[\]+-]+", text)))
_SCALES = choice({"linear": "Linear", "log": "Logarithmic"})
_SCALE_HELP = "Automatic is logarithmic where the values span decades. It changes the picture, not the fit."
_BANDS = {"both": "Curve and new rows", "curve": "Curve only", "none": "None"}
_LONGEST_LABEL = 30  # characters; longer models are named by how they differ


@dataclass(frozen=True)
class Look(Settings):
    """What the user has set on one plot."""

    title: str | None = option(None, "Title", "The text above the plot.", TEXT)
    x_label: str | None = option(None, "x title", "The text under the horizontal axis.", TEXT)
    x_unit: str | None = option(None, "x unit", "Follows the axis title, in brackets: µM.", TEXT)
    x_scale: str | None = option(None, "x scale", _SCALE_HELP, _SCALES)
    x_from: float | None = option(None, "x from", "The left end of the plot.", _LIMIT)
    x_to: float | None = option(None, "x to", "The right end of the plot.", _LIMIT)
    y_label: str | None = option(None, "y title", "The text beside the vertical axis.", TEXT)
    y_unit: str | None = option(None, "y unit", "Follows the axis title, in brackets: counts/min.", TEXT)
    y_scale: str | None = option(None, "y scale", _SCALE_HELP, _SCALES)
    y_from: float | None = option(None, "y from", "The bottom of the plot.", _LIMIT)
    y_to: float | None = option(None, "y to", "The top of the plot.", _LIMIT)
    points: str = option(
        "rows",
        "Points",
        "Rows with the same x can be shown as their mean, with an error bar.",
        choice(POINTS),
    )
    bands: str = option(
        "both", "Bands", "Dark: where the curve lies. Light: where new rows should fall.", choice(_BANDS)
    )
    font: str | None = option(None, "Font", "Journals often ask for Arial, Helvetica or Times.", _FAMILY)
    text_size: int | None = option(None, "Text size", "In points, on the screen and on paper.", _POINTS)


@dataclass(frozen=True)
class OwnLook(Look):
    plot: str = ""  # its name and its axes, so that a title never lands on other data


@dataclass(frozen=True)
class PlotStyle(Look):
    """The forward plot's look and further settings, the text sizes that all plots start from, and `looks`."""

    statistic: str = option("cp", "Statistic", "What the forward plot follows.", choice(STATISTICS))
    label_steps: tuple[int, ...] = option(
        (), "Label at steps", "Further steps at which to name the curves: 48, 64.", whole(1), repeated=True
    )
    short_names: tuple[str, ...] = option(
        (), "Short names", "Names for terms in labels: time = T | humidity = 6.", _SHORT_NAME, repeated=True
    )
    curve_width: float = option(1.4, "Curve width", "Of the shortlisted models, in pixels.", _WIDTH)
    envelope_width: float = option(1.0, "Envelope width", "Of the envelopes, in pixels.", _WIDTH)
    label_size: int = option(10, "Label size", "Of titles and labels in every plot, in points.", _POINTS)
    tick_size: int = option(9, "Number size", "Of the numbers on every axis, in points.", _POINTS)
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
    looks: tuple[OwnLook, ...] = ()

    def look_of(self, plot: str) -> Look:
        if plot == FORWARD_PLOT:
            return self
        return next((each for each in self.looks if each.plot == plot), OwnLook(plot=plot))

    def with_look(self, look: Look) -> "PlotStyle":
        """`look` is a changed `look_of`."""
        if isinstance(look, PlotStyle):
            return look
        assert isinstance(look, OwnLook)
        others = tuple(each for each in self.looks if each.plot != look.plot)
        return replace(self, looks=others + (look,) * (look != OwnLook(plot=look.plot)))

    def labels(self, models: Sequence[ModelTexts], first: str) -> list[str]:
        """No two are alike. If they are long, the first model is called `first`, and others by it."""
        whole = list(map(self.short_label, models))
        if len(set(whole)) < len(set(models)):  # the user gave two terms one short name
            return replace(self, short_names=()).labels(models, first) if self.short_names else whole
        if max(map(len, whole), default=0) <= _LONGEST_LABEL:
            return whole
        return [self.difference(model, models[0]) or first for model in models]

    def difference(self, model: ModelTexts, base: ModelTexts) -> str:
        """As "+ a + b − c"."""
        changes = [("+", t) for t in model if t not in base] + [("−", t) for t in base if t not in model]
        return "  ".join(f"{sign}\u00a0{self.short_label((term,))}" for sign, term in changes)

    def short_label(self, terms: ModelTexts) -> str:
        pairs = (entry.rpartition("=") for entry in self.short_names)
        names = {term.strip(): name.strip() for term, _, name in pairs}
        return ", ".join(names.get(term, term) for term in terms) or "constant only"
