"""Sessions in the real window, timed by a 16 ms timer that repaints the forward plot. See bench_window.py."""

import json
import time

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

from gui.application import open_window
from gui.dataset.changes import Changes
from gui.export import delivery, sheets
from gui.export.figures import record, write_figure
from gui.export.results import result_tables
from gui.files.saving import Saver
from gui.jobs import State
from gui.report.feature import ReportProgress
from gui.turns import turns
from tests.benchmarks.timing import write_table


class Watch:
    def __init__(self):
        self.window = open_window(None)
        self.window.close_guards.clear()
        self.window.showNormal()
        self.window.resize(1366, 740)
        self.session, self.view = self.window.session, self.window.reveal("Forward plot")
        self.results = []

    def settled(self):
        busy = (
            self.session.jobs.tasks(State.RUNNING, State.WAITING)
            or turns().busy
            or self.view.step_bar.play.isChecked()
        )
        return not (busy or self.window.findChild(ReportProgress))

    def longest_gap(self, action, at_least=0.3):
        loop, timer, ticks = QEventLoop(), QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer), []

        def tick():
            ticks.append(time.perf_counter())
            self.view.plot.viewport().repaint()
            if not self.session.recommending.complete:
                self.no_verdict_until = ticks[-1] + 0.016
            if len(ticks) == 1:
                QTimer.singleShot(0, action)
            elif not self.settled():
                self.session.jobs.run_all()
                self.busy_until = ticks[-1]
            elif ticks[-1] - self.busy_until > at_least:
                loop.quit()

        self.busy_until = self.no_verdict_until = time.perf_counter()
        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()
        return np.diff(ticks).max(), max(self.busy_until - ticks[0], 0.016), self.no_verdict_until - ticks[0]

    def time(self, work, action):
        self.results.append((work, *self.longest_gap(action)))

    def finish(self):
        """The gap with no job is that of the opening example, the lightest thing on show."""
        self.window.reveal("Forward plot"), self.window.reveal("Fit")
        self.session.document.history.setClean()
        self.longest_gap(lambda: self.session.document.open(self.example))
        idle, *_ = self.longest_gap(lambda: None, at_least=5)
        for work, longest, *seconds in self.results:
            print(json.dumps([work, longest, idle, *seconds]))
        self.window.close()

    def begin(self, work):
        self.time(work, lambda: None)
        self.example = self.session.project

    def open(self, work, path):
        self.session.document.history.setClean()
        self.time(work, lambda: self.window.open_wanted.emit(str(path)))
        assert self.session.project.name == path.name


def first_start(_):
    watch = Watch()
    watch.begin("the very first start, to the verdict")
    watch.finish()


def hard_work(folder):
    shapes = {"wide": (200, 17), "widest": (300, 4_999), "long": (100_000, 24), "longest": (1_000_000, 9)}
    files = {name: write_table(folder / f"{name}.csv", *shape) for name, shape in shapes.items()}
    watch = Watch()
    window, session, view = watch.window, watch.session, watch.view
    edit = session.document.edit_section
    watch.begin("a later start, to the verdict")
    watch.time(
        "a PDF report of ozone", lambda: ReportProgress(window, session.project, folder / "r.pdf").show()
    )

    watch.open("opening 200 × 18, 131,072 models", files["wide"])
    watch.time("24,310 trajectories", lambda: edit("", "forward", sizes=(9,)))
    watch.time("switching them to AIC", lambda: edit("", "style", statistic="aic"))
    session.document.history.setIndex(0)

    watch.open("opening 300 × 5,000", files["widest"])
    columns, terms = window.reveal("Dataset").columns, window.reveal("Model library").terms
    watch.time("finding some of its columns", lambda: columns.filter.setText("x49"))
    watch.time("ignoring them", lambda: Changes(session).set_role(columns.titles, "ignored"))
    watch.time("turning off one of its terms", lambda: terms.toggle(0))
    watch.time("undoing that", session.document.history.undo)
    session.document.history.setIndex(0)

    watch.open("opening 100,000 × 25", files["long"])
    watch.time("playing its search", view.step_bar.play.click)
    watch.time(
        "selecting its outliers", lambda: session.selection.set_rows(session.recommending.value.outliers)
    )
    watch.time(
        "excluding them", lambda: edit("", "model", excluded_rows=tuple(session.selection.rows.tolist()))
    )
    session.document.history.setIndex(0)
    watch.longest_gap(session.selection.clear)
    for title in ("Residuals", "Scatter", "Outliers", "Term Tests", "Sizes"):
        watch.time(f"its {title} view", lambda title=title: window.reveal(title))
    window.reveal("Forward plot"), window.reveal("Fit")
    for name in ("rows.csv", "rows.xlsx"):
        wanted = result_tables(session)["Data with Results"]
        watch.time(
            f"exporting its {name}",
            lambda n=name, w=wanted: delivery.write_in_background(window, folder / n, sheets._write, w),
        )
    watch.time(
        "exporting its figure",
        lambda: delivery.write_in_background(
            window, folder / "f.png", write_figure, record(view.plot, 170, 100), 300
        ),
    )
    watch.time("its HTML report", lambda: ReportProgress(window, session.project, folder / "r.html").show())

    watch.open("opening 1,000,000 × 10", files["longest"])
    saver = window.findChild(Saver)
    saver.path = folder / "saved.ffit"
    watch.time("saving it", saver.save)
    watch.finish()
