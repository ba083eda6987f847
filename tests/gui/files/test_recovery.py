import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from gui.files import autosave, feature
from gui.files.failures import FailureDialog, report_exceptions
from tests.awkward import awkward_project
from tests.driving import action, control, load, settle, wait_until
from tests.gui.bare import bare_window
from tests.gui.dialogs import answer, dialog_of, showing

WORKING = """
import sys
from pathlib import Path
from gui.application import make_application
from gui.files import autosave, feature
from tests.building import project_of
from tests.gui.bare import bare_window

application = make_application()
autosave._PAUSE_SECONDS = 0
with bare_window(Path(sys.argv[1]), feature) as window:
    window.session.document.open(project_of({"x": [1, 2, 3], "y": [2, 4, 7]}))
    window.session.document.edit("Change Seed", seed=int(sys.argv[2]))
    application.exec()
"""


@pytest.fixture(autouse=True)
def prompt_autosaves(monkeypatch):
    monkeypatch.setattr(autosave, "_PAUSE_SECONDS", 0)
    monkeypatch.setattr(autosave, "_REST", 0)


def autosaves(folder):
    return list(folder.glob("state/recovery/*/autosave.ffit"))


def test_each_killed_window_is_offered_back_and_a_living_one_is_not(window, tmp_path):
    settle(window)
    others = []
    try:
        for seed in (11, 22):
            command = [sys.executable, "-c", WORKING, tmp_path, str(seed)]
            others.append(subprocess.Popen(command, cwd=Path(__file__).parents[3]))
            wait_until(lambda: len(autosaves(tmp_path)) == len(others) or others[-1].poll())
        action(window, "Recover Unsaved Work…").trigger()
        assert not showing(window, QMessageBox)

        others[0].kill()
        others[0].wait()
        with bare_window(tmp_path, feature) as restarted:
            assert "test.csv" in answer(restarted, "Later")
            assert not showing(restarted, QMessageBox)
        action(window, "Recover Unsaved Work…").trigger()
        answer(window, "Recover")
        settle(window)
        assert window.session.project.seed == 11 and window.isWindowModified()
        assert window.session.design.y.tolist() == [2, 4, 7]
    finally:
        for other in others:
            other.kill()
            other.wait()

    action(window, "Recover Unsaved Work…").trigger()
    answer(window, "Discard")
    wait_until(lambda: len(autosaves(tmp_path)) == 1)  # the recovered work, still unsaved
    window.close()
    answer(window, "Discard")
    assert list(tmp_path.glob("state/recovery/*")) == []


def test_the_autosave_lasts_only_while_there_is_something_to_lose(window, tmp_path):
    load(window, awkward_project())
    window.session.document.edit("Change Seed", seed=3)
    wait_until(lambda: autosaves(tmp_path))
    window.session.document.history.undo()
    wait_until(lambda: not autosaves(tmp_path))
    assert not window.isWindowModified()


def test_a_failing_autosave_is_said(window, tmp_path):
    (tmp_path / "state").write_text("a file is in the way")
    load(window, awkward_project())
    window.session.document.edit("Change Seed", seed=3)
    wait_until(window.statusBar().currentMessage)
    assert "Autosave failed" in window.statusBar().currentMessage()


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_shows_its_details_once_and_keeps_the_work(window, monkeypatch):
    load(window, project := awkward_project())
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_exceptions(window)
    for _ in range(3):
        QTimer.singleShot(0, window, lambda: {}["<b>x</b>"])
    dialog = dialog_of(window, FailureDialog)
    settle(window)
    control(dialog, "Copy Details").click()
    assert QApplication.clipboard().text().count("KeyError: '<b>x</b>'") == 1
    assert showing(window, FailureDialog) == [dialog]
    assert window.session.project is project
