"""Answering the window's dialogs."""

from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox

from tests.driving import settle, wait_until


def showing(window, kind):
    return [dialog for dialog in window.findChildren(kind) if dialog.isVisible()]


def dialog_of(window, kind):
    wait_until(lambda: showing(window, kind))
    return showing(window, kind)[-1]


def answer(window, button):
    """Press a button of the message that is up, and give its text."""
    box = dialog_of(window, QMessageBox)
    text = box.text()
    next(each for each in box.buttons() if each.text().replace("&", "") == button).click()
    return text


def pick_file(window, path):
    dialog = dialog_of(window, QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    settle(window)
