import base64
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from analysis import __version__
from analysis.export import findings
from analysis.model.preparation import CorrectCell
from analysis.project.storage import save_project
from gui.report.feature import ReportProgress
from tests.awkward import NAMES, awkward_columns
from tests.building import project_of, write_csv
from tests.driving import action, control, load, settle, wait_until
from tests.gui.dialogs import dialog_of, pick_file, showing

SECTIONS = [
    "Answer",
    "How sure",
    "Data",
    "Ranking",
    "Forward search",
    "Outliers",
    "Diagnostics",
    "Methods",
    "References",
]
pytestmark = pytest.mark.usefixtures("application")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.sections, self._heading = set(), [], {"": ""}, ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]
        self._heading = None if tag == "h2" else self._heading

    def handle_data(self, text):
        if self._heading is None:
            self._heading, self.sections[text] = text, ""
        else:
            self.sections[self._heading] += text

    @property
    def figures(self):
        return [base64.b64decode(link.partition(",")[2]) for link in self.links if link.startswith("data:")]


@pytest.fixture
def project():
    columns = awkward_columns(80)
    columns["y & <i>z"][6] += 40
    return replace(project_of(columns, excluded_rows=(3,)), edits=(CorrectCell("温度", 9, None),))


def test_the_report_is_whole_self_contained_and_keeps_names_as_text(cli, project, tmp_path):
    save_project(project, saved := tmp_path / "p.ffit")
    cli("report", saved, "--output", tmp_path / "r.html")
    page, recommended = Page(tmp_path / "r.html"), cli("recommend", saved)
    assert list(page.sections)[1:] == SECTIONS
    assert recommended["verdict"] in page.sections["Answer"]
    assert (
        "without rows 3 and 9" in page.sections["Data"]
        and "corrected by hand in row 9" in page.sections["Data"]
    )
    assert (
        "Without the outliers (row 7)" in page.sections["Answer"]
        and "With the outliers" in page.sections["Outliers"]
    )
    assert f"{recommended['coefficients'][1]:.4f}"[:-1] in page.sections["Answer"]
    assert (
        f"ForwardFit {__version__}" in page.sections["Methods"] and "Mallows" in page.sections["References"]
    )
    assert all(name in page.sections["Ranking"] for name in NAMES)
    assert page.tags.isdisjoint({"script", "link"}) and "<i>y &amp; &lt;i&gt;z</i>" in (
        tmp_path / "r.html"
    ).read_text("utf-8")
    assert "<b>x" not in (tmp_path / "r.html").read_text("utf-8")
    assert all(link.startswith(("#", "data:image/svg+xml")) for link in page.links)
    drawn = ["".join(ElementTree.fromstring(figure).itertext()) for figure in page.figures]
    assert len(drawn) == len(set(drawn)) == 9
    assert "y & <i>z" in drawn[0] and NAMES[0] in drawn[1]


def test_a_pdf_is_written_with_no_display(project, tmp_path):
    save_project(project, saved := tmp_path / "p.ffit")
    screenless = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"}
    command = [sys.executable, Path(__file__).parents[3] / "main.py", "report", saved, "--output", "r.pdf"]
    ended = subprocess.run(command, env=screenless, cwd=tmp_path, capture_output=True)
    assert (ended.returncode, ended.stderr) == (0, b"")
    content = (tmp_path / "r.pdf").read_bytes()
    assert content.startswith(b"%PDF") and b"/Subtype /Image" not in content
    if shutil.which("pdftotext"):
        text = subprocess.check_output(["pdftotext", "r.pdf", "-"], cwd=tmp_path).decode()
        assert all(words in text for words in (*SECTIONS, *NAMES[:3], "Deletion residual"))


def test_what_cannot_be_computed_is_explained(cli, tmp_path):
    data = write_csv(tmp_path / "d.csv", {"a": [1, 2, 4], "b": [3, 1, 2], "y": [1, 2, 7]})
    cli("report", data, "--output", tmp_path / "r.html")
    page = Page(tmp_path / "r.html")
    assert "Too few rows" in page.sections["Forward search"]
    assert "too few rows" in page.sections["Outliers"]
    assert "forward search" not in page.sections["Methods"]


def test_work_too_long_to_wait_for_is_left_out_and_said(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(findings, "PATIENCE_SECONDS", 0)
    cli("report", "example:ozone", "--output", tmp_path / "r.html")
    assert "would take about" in Page(tmp_path / "r.html").sections["Forward search"]


def test_bad_requests_are_refused_before_any_work(cli, tmp_path):
    assert ".html or .pdf" in cli.error("report", "example:ozone", "--output", tmp_path / "data.csv")
    assert "no folder" in cli.error("report", "example:ozone", "--output", tmp_path / "none" / "r.pdf")
    assert "no column" in cli.error("report", "example:ozone", "--term", "zz", "--output", tmp_path / "r.pdf")
    assert not list(tmp_path.iterdir())


def test_the_window_writes_the_commands_report_and_is_left_as_it_was(window, cli, tmp_path):
    load(window, "ozone")
    window.session.theme.set_mode("dark")
    window.session.selection.set_step(40)
    action(window, "Report…").trigger()
    pick_file(window, tmp_path / "window")
    window.session.document.edit_section("Edit meanwhile", "model", response="O3")
    wait_until((tmp_path / "window.html").exists)
    settle(window)
    assert window.session.selection.step == 40 and window.centre.in_front == "Fit"
    window.session.theme.set_mode("light")
    cli("report", "example:ozone", "--output", tmp_path / "command.html")
    assert (tmp_path / "window.html").read_text("utf-8") == (tmp_path / "command.html").read_text("utf-8")


def test_a_report_can_be_cancelled(window, tmp_path):
    load(window, "ozone")
    ReportProgress(window, window.session.project, tmp_path / "r.pdf").show()
    control(dialog_of(window, ReportProgress), "Cancel").click()
    wait_until(lambda: not window.findChildren(ReportProgress))
    settle(window)
    assert not showing(window, ReportProgress) and not (tmp_path / "r.pdf").exists()


def test_the_users_curve_leads_with_its_figure_and_parameters_and_is_in_the_methods(cli, tmp_path):
    cli("report", "example:enzyme", "--output", tmp_path / "r.html")
    page, fitted = Page(tmp_path / "r.html"), cli("fit", "example:enzyme")
    answer = page.sections["Answer"]
    order = [answer.index(words) for words in ("Vmax·substrate", "Figure 1", "Km[absent]", "Use the curve")]
    assert order == sorted(order) and f"{fitted['coefficients'][0]:.2f}" in answer
    assert "inhibitor = present" in "".join(ElementTree.fromstring(page.figures[0]).itertext())
    assert "{Vmax}*substrate/({Km} + substrate), was specified" in page.sections["Methods"]
