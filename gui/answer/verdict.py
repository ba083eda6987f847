"""The verdict. Each of its parts is a link to the evidence."""

import html
from typing import cast

from PySide6.QtCore import QUrl

from analysis.recommendation.result import Form, Recommendation
from analysis.recommendation.verdict import Part, Topic, Verdict, outline
from analysis.validation.result import Checks
from analysis.validation.words import checked_verdict
from analysis.work import Work
from gui.answer.evidence import show_evidence
from gui.jobs import State, Task
from gui.session import Session
from gui.widgets.passage import Passage

_MOST_LINES = 5.5  # half a line shows that there is more
_LONGEST_PART = 160  # characters; with very long names, the sentences should still end in sight
_RUN = "run"
_NO_NUMBERS = (
    "No column was read as numbers. If one should be, try File > How the File Is Read, "
    "or right-click it and choose Treat as a Number."
)


class VerdictText(Passage):
    def __init__(self, session: Session) -> None:
        super().__init__("Verdict", "Click an underlined part to see its evidence.", _MOST_LINES)
        self._session = session
        self._wording: Task[Verdict] = Task(session.jobs, "Writing the verdict", stoppable=False)
        self._wording.changed.connect(self._show_verdict)
        self.anchorClicked.connect(self._follow_link)
        for signal in (
            session.inputs_changed,
            session.recommending.changed,
            session.checking.changed,
            session.theme.changed,
        ):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        task = self._session.recommending
        if task.complete:
            self._wording.request(_worded, task.complete, self._session.checking.value)
            self._show_verdict()
        else:
            self._wording.clear()
            run = " " + link(self._session, _RUN, "Run") if task.state is State.STOPPED else ""
            self.show_markup(html.escape(self._status()) + run, passing=True)

    def _show_verdict(self) -> None:
        if verdict := self._wording.complete:
            self.show_markup("".join(map(self._markup_of, verdict.parts)))
            self.setAccessibleDescription(str(verdict))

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

    def _markup_of(self, part: Part) -> str:
        if not part.topic:
            return html.escape(part.text)
        text = part.text if len(part.text) <= _LONGEST_PART else f"{part.text[:_LONGEST_PART]}…"
        return link(self._session, part.topic.name, text)

    def _follow_link(self, target: QUrl) -> None:
        if target.toString() == _RUN:
            self._session.jobs.run_all()
        else:
            show_evidence(self._session, Topic[target.toString()])


def _worded(found: Recommendation, checks: Checks | None, _: Work) -> Verdict:
    return checked_verdict(found, checks)


def link(session: Session, target: str, text: str) -> str:
    return f'<a href="{target}" style="color: {session.theme.colours.accent}">{html.escape(text)}</a>'
