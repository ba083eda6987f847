"""The middle of the window: the answer, the five questions with their views, and the trajectories."""

import enum

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QVBoxLayout, QWidget

from gui.widgets.flat_tabs import FlatTabs
from gui.widgets.pages import Page, Pages


class Question(enum.Enum):
    ANSWER = "Answer", "What is the model, and how does it follow the data?"
    MODELS = "Models", "Which other models come close?"
    ROWS = "Rows", "Which rows do not fit, and what do they change?"
    SURE = "How sure", "How far off will a prediction be, and would other data give the same model?"
    PREDICT = "Predict", "What follows for new rows, and which x gives a measured value?"

    def __init__(self, title: str, tip: str) -> None:
        self.title, self.tip = title, tip


_WITH_TRAJECTORIES = (Question.ANSWER, Question.MODELS)


class Centre(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tabs = FlatTabs("Questions", "The evidence, by what it answers.", leading=True)
        self.pages = {q: Pages(f"Views under {q.title}", inline=q is Question.ANSWER) for q in Question}
        self.trajectories = Pages("Trajectories")
        self._questions = QStackedWidget()
        for question, pages in self.pages.items():
            self._questions.addWidget(pages)
            index = self.tabs.addTab(question.title)
            self.tabs.setTabToolTip(index, question.tip)
            self.tabs.setTabVisible(index, question is Question.ANSWER)
        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.splitter.addWidget(self._questions)
        self.splitter.addWidget(self.trajectories)
        self.splitter.setSizes([620, 380])
        self._layout = QVBoxLayout(self)
        self._layout.setSpacing(0)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(self.tabs)
        self._layout.addWidget(self.splitter, 1)
        self.tabs.currentChanged.connect(self._show_question)

    @property
    def question(self) -> Question:
        return list(Question)[self.tabs.currentIndex()]

    @property
    def in_front(self) -> str:
        page = self.pages[self.question].current
        return page.title if page else ""

    @property
    def titles(self) -> list[str]:
        """Of the views that apply now."""
        return [page.title for pages in self._all_pages for page in pages.pages if page.applies()]

    def add(self, question: Question, page: Page) -> None:
        self.pages[question].add(page)
        self.tabs.setTabVisible(list(Question).index(question), True)

    def put_on_top(self, widget: QWidget) -> None:
        self._layout.insertWidget(0, widget)

    def follow(self) -> None:
        for pages in self._all_pages:
            pages.follow()

    def reveal(self, title: str) -> QWidget:
        if page := self.trajectories.page(title):
            if self.question not in _WITH_TRAJECTORIES:
                self.tabs.setCurrentIndex(0)
            return self.trajectories.reveal(page)
        for index, pages in enumerate(self.pages.values()):
            if page := pages.page(title):
                view = pages.reveal(page)
                self.tabs.setCurrentIndex(index)
                return view
        raise KeyError(title)

    def start_over(self) -> None:
        self.tabs.setCurrentIndex(0)
        self.pages[Question.ANSWER].current = None
        self.follow()

    @property
    def _all_pages(self) -> list[Pages]:
        return [*self.pages.values(), self.trajectories]

    def _show_question(self, index: int) -> None:
        self._questions.setCurrentIndex(index)
        self.trajectories.setVisible(self.question in _WITH_TRAJECTORIES)
