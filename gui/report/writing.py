"""Writing a report's file, on a worker."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from analysis.project.atomic import write_bytes
from analysis.work import Work
from gui.export.drawing import Drawing
from gui.export.svg import svg_bytes

if TYPE_CHECKING:
    from analysis.export.findings import Findings

KINDS = {".html": "Web page", ".pdf": "PDF"}
TEXT_WIDTH_MM = 170


@dataclass(frozen=True, eq=False)
class Material:
    findings: Findings
    drawings: Sequence[Drawing]


def write_report(material: Material, path: Path, work: Work) -> None:
    from analysis.export.document import html_of
    from analysis.export.report import report_on
    from gui.report.pdf import report_pdf

    def embedded(index: int) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(svg_bytes(material.drawings[index])).decode()

    document = report_on(material.findings, date.today(), work)
    if path.suffix.lower() == ".pdf":
        write_bytes(path, report_pdf(document, material.drawings, TEXT_WIDTH_MM, work))
    else:
        write_bytes(path, html_of(document, embedded).encode())
