from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from analysis.project.style import PlotStyle
from gui.library.palette import PaletteDialog
from gui.widgets.options import OptionEditor, OptionsDialog
from tests.driving import action, control, load, settle, wait_until
from tests.gui.dialogs import dialog_of


def enter(line, text):
    line.setFocus()
    line.setText(text)
    QTest.keyClick(line, Qt.Key.Key_Return)


def style_dialog(window):
    load(window, "ozone")
    action(window, "Style…").trigger()
    dialog = dialog_of(window, OptionsDialog)
    dialog.activateWindow()
    wait_until(dialog.isActiveWindow)
    return dialog


def test_the_defaults_come_back_in_one_step_that_can_be_undone(window):
    dialog, document = style_dialog(window), window.session.document
    enter(control(dialog, "Title"), "Stars")
    enter(control(dialog, "x from"), "20")
    control(dialog, "Restore defaults").click()
    assert document.project.style == PlotStyle()
    document.history.undo()
    assert document.project.style == PlotStyle(title="Stars", x_from=20)


def test_a_refused_field_is_explained_in_full(window):
    dialog = style_dialog(window)
    enter(line := control(dialog, "Colours"), "mauve")
    settle(window)
    assert isinstance(editor := line.parent(), OptionEditor) and "mauve" in editor.error.text()
    assert editor.error.height() >= editor.error.heightForWidth(editor.error.width())
    assert dialog.explanation.text().endswith(editor.option.help)


def test_enter_confirms_a_dialog_whose_verb_was_disabled_at_first(window):
    load(window, "lack_of_fit")
    action(window, "Add Terms…").trigger()
    dialog = dialog_of(window, PaletteDialog)
    settle(window)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    assert "x^2" in [term.text for term in window.session.project.model.terms]
