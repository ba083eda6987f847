"""What the curve's own views share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gui.curves.feature import Curves
from gui.widgets.view import View

if TYPE_CHECKING:
    from analysis.curves.fit import CurveFit
    from analysis.curves.forward import CurveSearch

NO_CURVE = "There is no curve yet. Choose one, or type a formula, in the Curve view."


class OfCurve(View):
    def __init__(self, curves: Curves, hint: str = "") -> None:
        super().__init__(curves.session, hint)
        self.curves = curves
        self.follow(curves.setting_up)
        self.follow(curves.fitting)

    @property
    def fit(self) -> CurveFit | None:
        return self.curves.fitting.complete

    def redraw(self) -> None:
        self.empty_reason = "" if self.curves.options.chosen else NO_CURVE

    def step_index(self) -> tuple[CurveSearch, int] | None:
        """None at the end of the search."""
        search, m = self.curves.following.complete, self.session.selection.step
        return (search, search.index(m)) if search and m is not None and m < search.m[-1] else None
