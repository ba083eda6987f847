import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from analysis.data.options import ReadOptions
from gui.reading.preview import PreviewDialog
from tests.driving import LEFT, control, settle
from tests.saving import write_xlsx


@pytest.fixture
def previewed(window):
    def show(source, options=None, problem=""):
        dialog = PreviewDialog(window, window.session, source, options or ReadOptions(), problem)
        dialog.results = []
        dialog.chosen.connect(dialog.results.append)
        dialog.open()
        settle(window)
        return dialog

    return show


def choose(dialog, name, start):
    combo = control(dialog, name)
    index = combo.findText(start, Qt.MatchFlag.MatchStartsWith)
    assert index >= 0
    combo.setCurrentIndex(index)
    settle(dialog.parent())


def shown(dialog):
    return {field.heading: list(field.values) for field in dialog.rows.cells.sheet.fields[1:]}


def test_an_ambiguity_is_settled_and_the_options_are_handed_back(previewed):
    dialog = previewed("x;y\n1,200;1\n3,400;2\n")
    assert "“1,200” in row 1" in dialog.error.text()
    assert "1,200;1" in dialog.lines.toPlainText()
    assert not dialog.confirm.isEnabled()
    assert dialog.focusWidget() is control(dialog, "Decimal mark")
    choose(dialog, "Decimal mark", "Comma")
    assert shown(dialog)["x\nnumber"] == ["1.2", "3.4"]
    assert "decimal comma" in dialog.notes.toPlainText()
    assert dialog.error.isHidden()
    QTest.mouseClick(dialog.confirm, LEFT)
    assert dialog.results == [ReadOptions(decimal="comma")]


def test_header_separator_date_order_and_missing_marks(previewed, window):
    dialog = previewed("a|b\n01/02/2024|-9\n03/02/2024|5\n", ReadOptions(date_order="mdy"))
    assert shown(dialog)["a\ndate"] == ["2024-01-02", "2024-03-02"]
    choose(dialog, "Date order", "Day")
    QTest.keyClicks(control(dialog, "Also missing"), "-9")
    settle(window)
    assert shown(dialog) == {"a\ndate": ["2024-02-01", "2024-02-03"], "b\nnumber": ["", "5"]}
    choose(dialog, "Header row", "2: 01/02")
    assert list(shown(dialog)) == ["01/02/2024\ndate", "-9\nnumber"]
    choose(dialog, "Separator", "None")
    assert list(shown(dialog).values()) == [["03/02/2024|5"]]


def test_a_workbook_offers_its_sheets_and_no_separator(previewed, tmp_path):
    sheets = {"First": [["x"], [1], [2]], "Second": [["Title"], [], ["y"], [3], [4]]}
    dialog = previewed(write_xlsx(tmp_path / "a.xlsx", sheets), ReadOptions(header=1))
    assert not control(dialog, "Separator").isVisible()
    choose(dialog, "Sheet", "Second")
    assert shown(dialog) == {"y\nnumber": ["3", "4"]}
    assert dialog.choices.options == ReadOptions(sheet="Second")


def test_a_file_that_has_gone_is_explained_and_cancelling_chooses_nothing(previewed, tmp_path, window):
    dialog = previewed(tmp_path / "lost.csv")
    assert "There is no file" in dialog.error.text()
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert (dialog.isVisible(), dialog.results, window.session.jobs.busy) == (False, [], False)
