import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from analysis.data.options import ReadOptions
from analysis.model.spec import Term
from analysis.project.storage import load_project
from analysis.work import Work
from gui.files import opening
from gui.reading.preview import PreviewDialog
from tests.building import write_csv
from tests.driving import LEFT, NO_KEYS, action, settle, wait_until
from tests.gui.dialogs import answer, dialog_of, pick_file, showing

COLUMNS = {"x": [1, 2, 3, 4, 5], "z": [2, 1, 4, 3, 7], "y": [1.5, 3, 2, 5, 4]}


@pytest.fixture
def data(tmp_path):
    return write_csv(tmp_path / "trial.csv", COLUMNS)


def open_file(window, path):
    window.open_wanted.emit(str(path))
    settle(window)
    return window.session.project


def edit(window, seed=5):
    window.session.document.edit("Change Seed", seed=seed)


def test_a_data_file_opens_with_roles_and_joins_the_recent_files(window, data):
    action(window, "Open…").trigger()
    pick_file(window, data)
    assert (window.session.design.response, window.session.design.texts((0, 1))) == ("y", ("x", "z"))
    assert window.windowTitle().startswith("trial.csv") and not window.isWindowModified()

    action(window, "Ozone in Los Angeles").trigger()
    settle(window)
    assert window.session.design.n == 80
    action(window, "Open Recent").menu().aboutToShow.emit()
    action(window, "trial.csv").trigger()
    settle(window)
    assert window.session.design.n == 5


@pytest.mark.parametrize("name", ["absent.csv", "broken.ffit"])
def test_a_failure_names_the_file_and_leaves_the_project(window, data, name):
    project = open_file(window, data)
    data.with_name("broken.ffit").write_bytes(b"PK")
    assert open_file(window, data.with_name(name)) is project
    assert name in answer(window, "OK")


def test_reading_can_be_stopped(window, data, monkeypatch):
    project, finished, real = open_file(window, data), threading.Event(), opening.open_source

    def slow(source, options, work):
        while not work.stop[0]:
            finished.wait(0.001)
        finished.set()
        return real(source, options, Work())

    monkeypatch.setattr(opening, "open_source", slow)
    window.open_wanted.emit(str(data))
    action(window, "Stop").trigger()
    wait_until(finished.is_set)
    settle(window)
    assert window.session.project is project


def test_pasted_cells_open_as_unsaved_work(window):
    QApplication.clipboard().setText("dose\tyield\n1\t2.5\n2\t3.5\n3\t5\n")
    action(window, "Paste as New Table").trigger()
    settle(window)
    assert window.session.design.y.tolist() == [2.5, 3.5, 5]
    assert window.isWindowModified()


def test_a_dropped_file_is_opened_and_never_moved(window, data):
    contents = QMimeData()
    contents.setUrls([QUrl.fromLocalFile(str(data))])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(
            QPointF(9, 9), Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, contents, LEFT, NO_KEYS
        )
        QApplication.sendEvent(window, event)
        assert event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction
    settle(window)
    assert window.session.project.name == "trial.csv"


def test_an_ambiguity_is_put_to_the_user(window, tmp_path):
    path = write_csv(
        tmp_path / "dates.csv", {"day": ["01/02/2020", "03/04/2020", "05/06/2020"], "y": [1, 2, 4]}
    )
    assert open_file(window, path) is None
    dialog_of(window, PreviewDialog).chosen.emit(ReadOptions(date_order="dmy"))
    settle(window)
    assert window.session.table.column("day").cell(0) == "2020-02-01"


def test_reading_again_keeps_the_analysis_and_can_be_undone(window, data):
    open_file(window, data)
    window.session.document.edit_section(
        "Change Response", "model", response="log(y)", terms=(Term("x", "forced"), Term("z", "forced"))
    )
    window.reread_wanted.emit()
    dialog_of(window, PreviewDialog).chosen.emit(ReadOptions(missing=("7",)))
    settle(window)
    assert (window.session.design.response, window.session.design.n) == ("log(y)", 4)
    action(window, "Undo Read Again").trigger()
    settle(window)
    assert window.session.design.n == 5


def test_replacing_the_data_says_what_no_longer_fits(window, data):
    open_file(window, data)
    action(window, "Replace Data…").trigger()
    pick_file(window, write_csv(data.with_name("next.csv"), {"y": [1, 2, 4], "x": [3, 1, 2]}))
    assert "The term “z”" in answer(window, "OK")
    assert (window.session.design.response, window.session.design.column_names[1:]) == ("y", ["x"])


@pytest.mark.parametrize(("typed", "name"), [("mine", "mine.ffit"), ("trial 1.2", "trial 1.2.ffit")])
def test_save_asks_for_a_name_once(window, data, typed, name):
    before = data.read_bytes()
    open_file(window, data)
    edit(window)
    assert window.isWindowModified()
    action(window, "Save").trigger()
    pick_file(window, data.with_name(typed))
    assert window.windowTitle().startswith(name) and not window.isWindowModified()
    edit(window, 6)
    action(window, "Save").trigger()
    settle(window)
    assert load_project(data.with_name(name), Work()).seed == 6
    assert data.read_bytes() == before


def test_a_completed_name_replaces_nothing_unasked(window, data):
    (other := data.with_name("other.ffit")).write_text("a colleague's")
    open_file(window, data)
    action(window, "Save As…").trigger()
    pick_file(window, data.with_name("other"))
    assert "other.ffit" in answer(window, "Cancel")
    assert other.read_text() == "a colleague's"


def test_undoing_back_to_the_saved_state_leaves_nothing_to_ask(window, data):
    open_file(window, data)
    edit(window)
    window.session.document.history.undo()
    assert window.close()


def test_closing_asks_and_obeys(window, data):
    open_file(window, data)
    edit(window)
    assert not window.close()
    assert "trial.csv" in answer(window, "Cancel")
    assert window.isVisible()
    window.close()
    answer(window, "Save")
    pick_file(window, data.with_name("kept.ffit"))
    assert not window.isVisible()
    assert load_project(data.with_name("kept.ffit"), Work()).seed == 5


def test_opening_asks_and_obeys(window, data):
    open_file(window, data)
    edit(window)
    for button, name in (("Cancel", "trial.csv"), ("Discard", "example:ozone")):
        open_file(window, "example:ozone")
        answer(window, button)
        assert window.session.project.name == name


def test_a_failed_save_keeps_the_window_and_the_work(window, data):
    folder = data.with_name("stick")
    folder.mkdir()
    open_file(window, data)
    action(window, "Save").trigger()
    pick_file(window, folder / "p.ffit")
    (folder / "p.ffit").unlink()
    folder.rmdir()
    edit(window)
    window.close()
    answer(window, "Save")
    settle(window)
    assert "Cannot write" in answer(window, "OK")
    assert window.isVisible() and window.isWindowModified()


def test_closing_during_a_save_waits_for_it(window, data):
    open_file(window, data)
    action(window, "Save").trigger()
    pick_file(window, data.with_name("p.ffit"))
    for seed in (5, 6):
        edit(window, seed)
        action(window, "Save").trigger()
    window.close()
    wait_until(lambda: not window.isVisible())
    assert load_project(data.with_name("p.ffit"), Work()).seed == 6
    assert not showing(window, QMessageBox)


def test_pasting_an_empty_clipboard_says_so(window):
    QApplication.clipboard().clear()
    action(window, "Paste as New Table").trigger()
    assert "Copy some cells" in answer(window, "OK")
