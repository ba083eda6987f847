"""The Sizes view: the shortlist of every size."""

from PySide6.QtCore import QPointF

from gui.forward.searching import Searcher
from gui.forward.sizes_plot import SizesPlot
from gui.session import Session
from gui.widgets.view import View

_HINT = (
    "Prefer the smallest size with a short candle in the band. "
    "A circle (all rows) far from its candle shows that a few rows matter."
)


class SizesView(View):
    def __init__(self, session: Session, searcher: Searcher) -> None:
        super().__init__(session, _HINT)
        self._searcher = searcher
        self.plot = SizesPlot(session)
        self.plot.clicked.connect(self._open)
        self.body.addWidget(self.plot)
        self.sweeping = self.own_task()
        self.redraw_on(session.model_changed)

    def request(self) -> None:
        self.sweeping.follow(self.session.study.sweeping)

    def redraw(self) -> None:
        self.empty_reason = self.plot.show_sizes(self.sweeping.value or [], self.session.model)

    def _open(self, point: QPointF) -> None:
        if nearest := self.plot.nearest(point):
            _, summary, candle = nearest
            self.session.selection.set_models([summary.search.design.texts(candle.model)])
            if self.session.project and self.session.project.forward.sizes:
                self._searcher.show_size(summary.search.size)
            self.session.view_wanted.emit("Forward plot")
