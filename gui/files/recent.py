"""The files that were opened or saved last, shared by all windows."""

import json
from pathlib import Path

from gui.frame import Frame
from gui.widgets.text import menu_text, tooltip

_KEPT = 10


class RecentFiles:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame

    def add_menu(self) -> None:
        self._menu = self._frame.menus.submenu("File", 0, "Open &Recent", "Open a file that you used lately.")
        self._menu.aboutToShow.connect(self._fill)

    def remember(self, path: Path) -> None:
        self._store([path, *(other for other in self._paths() if other != path)][:_KEPT])

    def _paths(self) -> list[Path]:
        self._frame.settings.sync()
        return [Path(name) for name in json.loads(str(self._frame.settings.value("recent", "[]")))]

    def _store(self, paths: list[Path]) -> None:
        self._frame.settings.setValue("recent", json.dumps(list(map(str, paths))))

    def _fill(self) -> None:
        self._menu.clear()
        paths = self._paths()
        names = [path.name for path in paths]
        for path in paths:
            action = self._menu.addAction(menu_text(path.name if names.count(path.name) == 1 else str(path)))
            action.setToolTip(tooltip(str(path)))
            action.triggered.connect(lambda _=False, path=path: self._frame.open_wanted.emit(str(path)))
        self._menu.addSeparator()
        clear = self._menu.addAction("Clear the List" if paths else "Nothing Yet")
        clear.setToolTip("Forget these names. The files are not touched.")
        clear.setEnabled(bool(paths))
        clear.triggered.connect(lambda: self._store([]))
