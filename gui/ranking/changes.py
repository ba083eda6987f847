"""Remembering the ranking from before rows were excluded or brought back."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from analysis.wording import rows_phrase
from gui.session import Session

if TYPE_CHECKING:
    from analysis.selection.result import Ranking


class RowChanges(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.before: Ranking | None = None  # only if the present ranking differs from it by its rows alone
        self.sentence = ""
        self._session = session
        self._latest: Ranking | None = None
        self._question: object = None  # all else that the latest ranking depends on
        self._excluded: set[int] = set()
        session.ranking.changed.connect(self._compare)

    def _compare(self) -> None:
        ranking, project = self._session.ranking.complete, self._session.project
        self.before, self.sentence = None, ""
        if ranking is None or not project:
            return
        question = (ranking.design.table, replace(project.model, excluded_rows=()), project.ranking)
        excluded = set(project.model.excluded_rows)
        if self._latest is not None and question == self._question and excluded != self._excluded:
            self.before = self._latest
            self.sentence = _sentence(
                self._latest, ranking, excluded - self._excluded, self._excluded - excluded
            )
        self._latest, self._question, self._excluded = ranking, question, excluded


def _sentence(before: Ranking, after: Ranking, gone: set[int], back: set[int]) -> str:
    causes = [f"without {rows_phrase(list(gone), 3)}"] if gone else []
    causes += [f"with {rows_phrase(list(back), 3)} back"] if back else []
    cause = " and ".join(causes)
    if {*before.design.texts(before.best)} == {*after.design.texts(after.best)}:
        return f"Same best model {cause}."
    return f"New best model {cause}; it was {before.design.label(before.best)}."
