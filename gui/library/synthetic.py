"""The form that makes up data from a known model."""

from PySide6.QtWidgets import QLineEdit

from analysis.project.project import Project
from analysis.project.synthetic import Recipe, synthesise
from gui.frame import Frame
from gui.jobs import Task
from gui.widgets.form_dialog import FormDialog
from gui.widgets.text import described


class SyntheticDialog(FormDialog):
    def __init__(self, frame: Frame) -> None:
        introduction = "Make up data from a model of your choice, and see whether the search finds it."
        super().__init__(frame, "Synthetic Data", "Make", introduction)
        self._frame = frame
        self._making: Task[Project] = self.own_task(frame.session.jobs, "Making the data", self._open)
        self._lines: dict[str, QLineEdit] = {}
        for name, option in Recipe.options().items():
            line = QLineEdit(option.default if isinstance(option.default, str) else f"{option.default:g}")
            self._lines[name] = described(line, option.label, option.help)
            self.form.addRow(option.label, line)

    def apply(self) -> None:
        options = Recipe.options()
        recipe = Recipe(
            **{name: options[name].parse(line.text().strip()) for name, line in self._lines.items()}
        )
        self._making.clear()
        self._making.request(synthesise, recipe)

    def _open(self) -> None:
        self.error.setText(self._making.error)
        if project := self._making.complete:
            self.accept()
            self._frame.project_wanted.emit(project)
