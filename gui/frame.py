"""The window's frame: the places into which features put their panels, views and actions."""

from collections.abc import Callable

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QSplitter, QVBoxLayout, QWidget

from gui.menus import Menus
from gui.session import Session
from gui.widgets.tabs import Tabs

LEFT = Qt.DockWidgetArea.LeftDockWidgetArea
RIGHT = Qt.DockWidgetArea.RightDockWidgetArea
_COMFORTABLE = QSize(1600, 960)


class Frame(QMainWindow):
    open_wanted = Signal(str)  # a path, or example:NAME
    project_wanted = Signal(object)  # open this ready-made project
    reread_wanted = Signal()  # let the user change how the data file is read
    leaving = Signal()  # the window is certain to close, and its jobs are about to be stopped
    closing = Signal()  # they have stopped

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.settings = settings
        self.session = Session(self)
        self.menus = Menus(self)
        self.close_guards: list[Callable[[], bool]] = []  # any of them may keep the window open
        self.search_views = Tabs("Views along the search")
        self.model_views = Tabs("Views of the selected model")
        self._view_menus = {
            tabs: self.menus.submenu("View", 0, title, tabs.accessibleName() + ".")
            for tabs, title in ((self.search_views, "&Upper View"), (self.model_views, "&Lower View"))
        }
        self._panel_menu = self.menus.submenu("View", 0, "P&anels", "Show or hide the panels at the sides.")
        self._docks: dict[str, QDockWidget] = {}
        self._first_layout = QByteArray()
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._splitter.addWidget(self.search_views)
        self._splitter.addWidget(self.model_views)
        centre = QWidget()
        self._centre = QVBoxLayout(centre)
        self._centre.setContentsMargins(0, 0, 0, 0)
        self._centre.addWidget(self._splitter, 1)
        self.setCentralWidget(centre)
        self.setWindowTitle("ForwardFit")
        self.session.view_wanted.connect(self.reveal)

    def add_dock(self, title: str, panel: QWidget, side: Qt.DockWidgetArea) -> None:
        dock = self._docks[title] = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setWidget(panel)
        self.addDockWidget(side, dock)
        dock.toggleViewAction().setToolTip(f"Show or hide the {title} panel.")
        self._panel_menu.addAction(dock.toggleViewAction())

    def add_view(self, tabs: Tabs, title: str, tip: str, make: Callable[[Session], QWidget]) -> None:
        """`make` is called when the view is first shown, so it can import what it needs then."""
        tabs.add(title, tip, lambda: make(self.session))
        action = self._view_menus[tabs].addAction(title, lambda: self.reveal(title))
        action.setToolTip(tip)

    def add_banner(self, banner: QWidget) -> None:
        """Put a strip above the views, always in sight."""
        self._centre.insertWidget(self._centre.count() - 1, banner)

    def reveal(self, title: str) -> QWidget:
        """Bring a view or a panel to the front."""
        if dock := self._docks.get(title):
            dock.show()
            dock.raise_()
            return dock.widget() or dock
        return (self.search_views if title in self.search_views.titles else self.model_views).reveal(title)

    def arrange(self) -> None:
        """Size the parts as they were left, or else to suit a small laptop."""
        self.resize(self.screen().availableSize().boundedTo(_COMFORTABLE))
        if self.size() != _COMFORTABLE and not self.settings.contains("geometry"):
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self._splitter.setSizes([570, 430])
        docks = list(self._docks.values())
        widths = [270 if self.dockWidgetArea(dock) == LEFT else 384 for dock in docks]
        self.resizeDocks(docks, widths, Qt.Orientation.Horizontal)
        self.resizeDocks(docks, [300] * len(docks), Qt.Orientation.Vertical)
        self._first_layout = self.saveState()
        self.menus.add(
            "View", 0, "&Reset Panels", "Put the panels back where they began.", self._reset_panels
        )
        for key, restore in (
            ("geometry", self.restoreGeometry),
            ("docks", self.restoreState),
            ("splitter", self._splitter.restoreState),
        ):
            if isinstance(saved := self.settings.value(key), QByteArray):
                restore(saved)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(may_close() for may_close in self.close_guards):
            event.ignore()
            return
        self.settings.setValue("geometry", self.saveGeometry())
        self.settings.setValue("docks", self.saveState())
        self.settings.setValue("splitter", self._splitter.saveState())
        self.hide()  # a kernel that is being compiled cannot be interrupted
        self.leaving.emit()
        self.session.jobs.shut_down()
        self.closing.emit()

    def _reset_panels(self) -> None:
        self.restoreState(self._first_layout)
