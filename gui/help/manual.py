"""The user pages of docs/, shown offline."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QUrl
from PySide6.QtGui import QTextBlockFormat, QTextCursor, QTextTable
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QTextBrowser, QWidget

import resources
from gui.widgets.text import described

DOCS = Path(resources.__file__).parents[1] / "docs"
PAGES = (
    "tutorial",
    "plots",
    "data-files",
    "preparing-data",
    "terms",
    "ranking",
    "fitting",
    "robust-fits",
    "curves",
    "forward-search",
    "outliers",
    "how-sure",
    "saving-and-exporting",
    "command-line",
    "accuracy",
    "performance",
)


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("ForwardFit Manual")
        self.resize(1040, 640)
        self.contents = described(QListWidget(), "Pages", "The pages of the manual.")
        self.contents.setFixedWidth(220)
        self.contents.addItems([_title(page) for page in PAGES])
        self.text = QTextBrowser(openExternalLinks=True)
        self.text.setAccessibleName("Page")
        self.text.setAccessibleDescription("The chosen page of the manual.")
        self.text.document().setDocumentMargin(18)
        layout = QHBoxLayout(self)
        layout.addWidget(self.contents)
        layout.addWidget(self.text, 1)
        self.contents.currentRowChanged.connect(lambda row: self.show_page(PAGES[row]))
        self.text.sourceChanged.connect(self._page_shown)

    def show_page(self, page: str) -> None:
        self.text.setSource(QUrl.fromLocalFile(DOCS / f"{page}.md"))
        self.show()
        self.raise_()

    def _page_shown(self, source: QUrl) -> None:
        if (page := Path(source.path()).stem) in PAGES:
            with QSignalBlocker(self.contents):
                self.contents.setCurrentRow(PAGES.index(page))
        wrapping, whole = QTextBlockFormat(), QTextCursor(self.text.document())
        wrapping.setNonBreakableLines(False)  # or one long command makes the whole page scroll sideways
        whole.select(QTextCursor.SelectionType.Document)
        whole.mergeBlockFormat(wrapping)
        for table in self.text.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                form = table.format()
                form.setCellPadding(4)
                form.setTopMargin(8)
                form.setBottomMargin(8)
                table.setFormat(form)


def _title(page: str) -> str:
    return (DOCS / f"{page}.md").read_text("utf-8").partition("\n")[0].removeprefix("# ")
