"""The project: the window, the command line and the saved file all build this one value."""

from dataclasses import dataclass, field

from analysis.curves.options import CurveOptions
from analysis.data.options import ReadOptions
from analysis.data.table import Table
from analysis.fitting.options import FitOptions
from analysis.forward.options import ForwardOptions
from analysis.model.preparation import Edit
from analysis.model.spec import ModelSpec
from analysis.options import Settings, option, whole
from analysis.project.style import PlotStyle
from analysis.selection.options import RankOptions


@dataclass(frozen=True, kw_only=True)
class Project(Settings):
    name: str  # the data file's name without its folder, or "example:NAME"
    table: Table  # as read
    about: str = ""  # an example's story and credit
    reading: ReadOptions = field(default_factory=ReadOptions)
    edits: tuple[Edit, ...] = ()
    model: ModelSpec = field(default_factory=ModelSpec)
    ranking: RankOptions = field(default_factory=RankOptions)
    forward: ForwardOptions = field(default_factory=ForwardOptions)
    fit: FitOptions = field(default_factory=FitOptions)
    curve: CurveOptions = field(default_factory=CurveOptions)
    style: PlotStyle = field(default_factory=PlotStyle)
    seed: int = option(
        1, "Seed", "Fixes the random subsets from which robust fits start.", whole(0, 2**32 - 1), "--seed"
    )
