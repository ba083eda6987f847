"""A question that does not hold up the window."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from gui.widgets.text import described

Role = QMessageBox.ButtonRole


class Answer(NamedTuple):
    text: str
    tip: str
    role: QMessageBox.ButtonRole
    then: Callable[[], object] = lambda: None


def ask(parent: QWidget, title: str, question: str, *answers: Answer) -> None:
    """The first answer is the default, and the last is what Escape gives."""
    box = QMessageBox(QMessageBox.Icon.Question, title, question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = [described(box.addButton(each.text, each.role), each.text, each.tip) for each in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])

    def answered() -> None:
        clicked = box.clickedButton()
        answers[buttons.index(clicked) if clicked in buttons else -1].then()

    box.finished.connect(answered)
    box.open()
