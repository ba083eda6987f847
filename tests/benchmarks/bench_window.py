"""How long the window takes to appear, and the longest that it ever keeps the user waiting.

With no display the window is drawn offscreen; `xvfb-run` gives it a real one.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import Comparison, best_time

_LEAVE_ONCE_DRAWN = """
import os, pyqtgraph
from PySide6.QtCore import QTimer
paint = pyqtgraph.PlotWidget.paintEvent
def paint_and_leave(self, event):
    paint(self, event)
    QTimer.singleShot(0, lambda: os._exit(0))
pyqtgraph.PlotWidget.paintEvent = paint_and_leave
"""
_BARE = (
    "app = pyqtgraph.mkQApp(); plot = pyqtgraph.PlotWidget(); plot.plot([1, 3, 2]); plot.show(); app.exec()"
)
_OURS = "import main; main.main([])"


def run():
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"XDG_CONFIG_HOME": folder, "FORWARDFIT_STATE_DIR": folder}
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            environment["QT_QPA_PLATFORM"] = "offscreen"

        def python(*arguments, **more):
            command = [sys.executable, *arguments]
            return subprocess.run(command, env=environment | more, check=True, stdout=subprocess.PIPE).stdout

        def gaps(session, **more):
            for line in python(
                "-m", "tests.benchmarks.window_sessions", session, folder, **more
            ).splitlines():
                work, longest, idle, seconds = json.loads(line)
                name = f"Longest gap: {work} ({seconds:.2g} s)"
                yield Comparison(name, "3 times that with no job", longest, 3 * idle, 1)

        yield from gaps("first_start", NUMBA_CACHE_DIR=str(Path(folder, "cache")))
        yield from gaps("hard_work")
        ours, bare = (best_time(lambda c=c: python("-c", _LEAVE_ONCE_DRAWN + c), 7) for c in (_OURS, _BARE))
        yield Comparison("Start to a visible window", "twice a bare window with one plot", ours, 2 * bare, 1)
