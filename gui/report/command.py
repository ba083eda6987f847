"""`forwardfit report`: the only command that needs Qt, though no display."""

import argparse
import os
import sys
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QLoggingCategory

from analysis.commands.command import Command, Output, Request
from analysis.errors import InputError
from analysis.export.findings import findings_of
from analysis.work import final
from gui.application import make_application
from gui.late import late_gui


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", metavar="FILE", type=Path, required=True, help="FILE.html or FILE.pdf.")


def _run(request: Request) -> Output:
    path: Path = request.arguments.output
    if path.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise InputError(
            f"The report's name (--output) must end in .html or .pdf, and “{path.name}” does not."
        )
    if not path.absolute().parent.is_dir():
        raise InputError(f"There is no folder “{path.parent}” to write the report in.")
    if not QCoreApplication.instance():
        if sys.platform not in ("win32", "darwin"):  # where offscreen lacks the system's fonts
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QLoggingCategory.setFilterRules("default.warning=false")  # that no screen can size a window
        make_application()
    request.study.results.attempt(request.study.recommending())  # or the notes would search for it again
    findings = findings_of(request.project, (), request.study.results.finished(), request.work)
    request.work.begin("Drawing the figures")
    # Late, since pyqtgraph must find the application already made.
    figures = final(late_gui.report.figures.draw_figures(findings))
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    late_gui.report.writing.write_report(findings, figures, path, request.work)
    return Output(lambda: {"output": str(path)}, lambda: f"Wrote {path}.")


COMMAND = Command(
    _run, ("model", "ranking", "forward", "fit"), _add_arguments, form="auto", shows_answer=True
)
