"""The one way to put off an import. numba, SciPy and pandas take a second to load.

`late.selection.ranking.rank` is that function, and is type-checked as such. Its module is imported when it is
first called, so the window can hand it to a worker without waiting. Only calls can be put off like this.
"""

import pkgutil
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any


@dataclass(frozen=True)
class Late:
    _name: str

    def __getattr__(self, part: str) -> "Late":
        if part.startswith("_"):
            raise AttributeError(part)
        return Late(f"{self._name}.{part}")

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return pkgutil.resolve_name(":".join(self._name.rsplit(".", 1)))(*arguments, **keywords)


if TYPE_CHECKING:  # mypy and PyInstaller know only the modules that are named here
    import analysis.commands.fit_curve
    import analysis.commands.repeating
    import analysis.commands.runner
    import analysis.curves.calibration
    import analysis.curves.displays
    import analysis.curves.fit
    import analysis.curves.forward
    import analysis.curves.groups
    import analysis.curves.setup
    import analysis.curves.sheets
    import analysis.data.cell
    import analysis.data.delimited
    import analysis.data.matlab
    import analysis.data.text_file
    import analysis.data.workbook
    import analysis.export.curve
    import analysis.export.findings
    import analysis.export.typeset
    import analysis.fitting.displays
    import analysis.fitting.fit
    import analysis.fitting.generalised
    import analysis.fitting.new_rows
    import analysis.fitting.robust.methods
    import analysis.fitting.sheets
    import analysis.fitting.solvers
    import analysis.forward.added_t
    import analysis.forward.cp_curves
    import analysis.forward.fan
    import analysis.forward.sizes
    import analysis.forward.stability
    import analysis.outliers.outlier_test
    import analysis.outliers.search_trace
    import analysis.outliers.sheets
    import analysis.recommendation.recommend
    import analysis.recommendation.sheets
    import analysis.selection.ordering
    import analysis.selection.ranking
    import analysis.selection.screening
    import analysis.selection.sheets
    import analysis.validation.checks
    import analysis.validation.picture
    import analysis.validation.procedure
    import analysis.validation.resampling

    late = analysis
else:
    late = Late("analysis")
