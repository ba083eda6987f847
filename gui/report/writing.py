"""Writing a report's file, on a worker."""

import base64
from datetime import date
from pathlib import Path

from analysis.export.document import html_of
from analysis.export.findings import Findings
from analysis.export.report import report_on
from analysis.project.atomic import write_bytes
from analysis.work import Work
from gui.export.svg import svg_bytes
from gui.report.figures import TEXT_WIDTH_MM, Figures
from gui.report.pdf import report_pdf


def write_report(findings: Findings, figures: Figures, path: Path, work: Work) -> None:
    def embedded(index: int) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(svg_bytes(figures.drawings[index])).decode()

    document = report_on(findings, figures.pictures, date.today())
    if path.suffix.lower() == ".pdf":
        write_bytes(path, report_pdf(document, figures.drawings, TEXT_WIDTH_MM, work))
    else:
        write_bytes(path, html_of(document, embedded).encode())
