"""Titles, units, limits, scales and fonts, for the plot that was clicked."""

from dataclasses import replace

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QGridLayout

from analysis.project.style import FORWARD_PLOT, Look, PlotStyle
from gui.plots.plot import Plot
from gui.widgets.options import OptionEditor, OptionsDialog, Place
from gui.widgets.text import Label


class StyleDialog(OptionsDialog):
    """Not modal, and beside the plot, so that each change is seen at once."""

    def __init__(self, plot: Plot) -> None:
        key, document = plot.look_key, plot.session.document
        place = Place(
            PlotStyle if key == FORWARD_PLOT else Look,
            lambda project: project.style.look_of(key),
            lambda project, look: replace(project, style=project.style.with_look(look)),
        )
        usable = filter(Look.options()["font"].kind.accepts, QFontDatabase.families())
        fonts = {family: family for family in usable}
        names = [name for name in place.settings.options() if name not in (*plot.idle_options, "statistic")]
        editors = [OptionEditor(document, place, name, fonts if name == "font" else None) for name in names]
        super().__init__(plot.window(), f"Style: {plot.accessibleName()}", document, editors)
        document.opened.connect(self.reject)
        self.setMinimumWidth(400)
        self.resize(400, self.sizeHint().height())
        window = plot.window().geometry()
        self.move(window.right() - self.width(), window.top() + 30)

    def lay_out(self, editors: list[OptionEditor]) -> None:
        """The two axes side by side."""
        axes = QGridLayout()
        for column, axis in enumerate(("x ", "y ")):
            for row, editor in enumerate(each for each in editors if each.option.label.startswith(axis)):
                axes.addWidget(Label(editor.option.label), row, 2 * column)
                axes.addWidget(editor, row, 2 * column + 1)
        title, *others = (each for each in editors if not each.option.label.startswith(("x ", "y ")))
        super().lay_out([title])
        self.form.addRow(axes)
        super().lay_out(others)
