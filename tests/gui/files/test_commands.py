import shlex
import sys

import pytest
from PySide6.QtWidgets import QApplication

from tests.building import write_csv
from tests.driving import action, settle
from tests.gui.dialogs import answer, pick_file

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="splits the line as a POSIX shell does")
COLUMNS = {"x": [1, 2, 3, 4, 5, 6], "z": [2, 1, 4, 3, 7, 5], "y": [1.5, 3, 2, 5, 4, 8]}


def copied_words(window):
    settle(window)
    return shlex.split(QApplication.clipboard().text())[1:]


def test_the_command_names_the_data_file_and_the_settings(window, tmp_path, cli):
    window.open_wanted.emit(str(data := write_csv(tmp_path / "my data.csv", COLUMNS)))
    settle(window)
    window.session.document.edit_section("Exclude", "model", excluded_rows=(2,))
    settle(window)
    action(window, "The Fit of the Model Shown").trigger()
    words = copied_words(window)
    assert words[:2] == ["fit", str(data)]
    assert cli(*words)["rows_dropped"] == [2]


def test_pasted_cells_go_through_a_saved_project(window, tmp_path, cli):
    QApplication.clipboard().setText(write_csv(tmp_path / "d.csv", COLUMNS).read_text().replace(",", "\t"))
    action(window, "Paste as New Table").trigger()
    settle(window)
    action(window, "The Ranking").trigger()
    answer(window, "Save")
    pick_file(window, tmp_path / "p.ffit")
    assert copied_words(window)[:2] == ["rank", str(tmp_path / "p.ffit")]
    assert cli(*copied_words(window))["rows_used"] == 6
