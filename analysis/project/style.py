"""Options."""

from dataclasses import dataclass

from analysis.options import Settings


@dataclass(frozen=True)
class PlotStyle(Settings):
    pass
