"""The verdict, always in view. Each of its parts is a link to the evidence."""

import html
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy

from analysis.recommendation.result import Form
from analysis.recommendation.verdict import Part, Topic, outline, verdict_on
from gui.jobs import State
from gui.outliers.evidence import show_evidence
from gui.session import Session
from gui.widgets.text import tooltip

_LINES = 4
_MARGINS = (8, 2, 8, 2)
_PART_LENGTHS = (240, 120, 80, 60, 45, 30, 20, 12)  # characters; tried in turn until the verdict fits
_RUN = "run"
_NO_NUMBERS = (
    "No column was read as numbers. If one should be, try File > How the File Is Read, "
    "or right-click it and choose Treat as a Number."
)


class Banner(QLabel):
    def __init__(self, session: Session) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self._session = session
        self.setAccessibleName("Verdict")
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setContentsMargins(*_MARGINS)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.LinksAccessibleByMouse | flags.LinksAccessibleByKeyboard)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(_LINES * (self.fontMetrics().lineSpacing() + 1) + _MARGINS[1] + _MARGINS[3])
        self.linkActivated.connect(self._follow_link)
        for signal in (session.inputs_changed, session.recommending.changed, session.theme.changed):
            signal.connect(self._show)
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show()

    def _show(self) -> None:
        task = self._session.recommending
        if task.complete:
            parts = verdict_on(task.complete).parts
            plain = "".join(part.text for part in parts)
            self.setText(self._fitted(parts))
        else:
            plain = self._status()
            run = self._link(_RUN, "Run") if task.state is State.STOPPED else ""
            self.setText(
                f'<span style="color: {self._session.theme.colours.muted}">{html.escape(plain)}</span> {run}'
            )
        self.setToolTip(tooltip(plain))
        self.setAccessibleDescription(plain)

    def _status(self) -> str:
        session, task = self._session, self._session.recommending
        if not session.project:
            return "Open a table, and the recommended model will appear here."
        if error := session.preparing.error or session.building.error or task.error:
            lacks_numbers = session.table and all(each.kind != "number" for each in session.table.columns)
            return f"There is no recommendation. {_NO_NUMBERS if lacks_numbers else error}"
        if task.state is State.STOPPED:
            return "The search for the recommended model was stopped."
        if isinstance(so_far := cast(object, task.value), Form):
            return f"Searching… The best so far is {outline(so_far)}."
        return "Working out which model to recommend…"

    def _fitted(self, parts: tuple[Part, ...]) -> str:
        """Long names are shortened, so that the sentences still end."""
        trial, room = QTextDocument(defaultFont=self.font(), documentMargin=0), self.contentsRect()
        trial.setTextWidth(room.width())
        for longest in _PART_LENGTHS:
            markup = "".join(self._markup(part, longest) for part in parts)
            trial.setHtml(markup)
            if trial.size().height() <= room.height() and trial.idealWidth() <= room.width():
                break
        return markup

    def _markup(self, part: Part, longest: int) -> str:
        if not part.topic:
            return html.escape(part.text)
        link = self._link(
            part.topic.name, part.text if len(part.text) <= longest else f"{part.text[:longest]}…"
        )
        return f"<b>{link}</b>" if part.topic is Topic.MODEL else link

    def _link(self, target: str, text: str) -> str:
        return (
            f'<a href="{target}" style="color: {self._session.theme.colours.accent}">{html.escape(text)}</a>'
        )

    def _follow_link(self, target: str) -> None:
        if target == _RUN:
            self._session.jobs.run_all()
        else:
            show_evidence(self._session, Topic[target])
