"""How long the window takes to appear, and the longest that it ever keeps the user waiting.

With no display the window is drawn offscreen; `xvfb-run` gives it a real one.
To compare with an earlier version:

git worktree add ../old 725441e
xvfb-run -a python -m tests.benchmarks.bench_window ../old
"""

import json
import math
import os
import subprocess
import sys
import tempfile
from functools import partial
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
# The application is made first, as in main.py.
_SESSION = """
import pathlib, sys
from gui.application import make_application
application = make_application()
from tests.benchmarks import window_sessions
getattr(window_sessions, sys.argv[1])(pathlib.Path(sys.argv[2]))
"""
_SOURCE = Path(__file__).parents[2]


def _python(source, folder, *arguments, **more):
    environment = os.environ | {"XDG_CONFIG_HOME": folder, "FORWARDFIT_STATE_DIR": folder} | more
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # under which every start compiles all the libraries
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        environment["QT_QPA_PLATFORM"] = "offscreen"
    command = [sys.executable, "-c", *arguments]
    return subprocess.run(command, cwd=source, env=environment, check=True, stdout=subprocess.PIPE).stdout


def _jobs(source):
    """Each job's name, its longest gap, that with no job, and the seconds to its end and to its verdict."""
    with tempfile.TemporaryDirectory() as folder:
        cache = str(Path(folder, "cache"))  # which the first session fills
        for session in ("first_start", "hard_work"):
            output = _python(source, folder, _SESSION, session, folder, NUMBA_CACHE_DIR=cache)
            yield from map(json.loads, output.splitlines())


def run():
    for work, longest, idle, seconds, _ in _jobs(_SOURCE):
        name = f"Longest gap: {work} ({seconds:.2g} s)"
        yield Comparison(name, "3 times that with no job", longest, 3 * idle, 1)
    with tempfile.TemporaryDirectory() as folder:
        ours, bare = (
            best_time(partial(_python, _SOURCE, folder, _LEAVE_ONCE_DRAWN + code), 7)
            for code in (_OURS, _BARE)
        )
    yield Comparison("Start to a visible window", "twice a bare window with one plot", ours, 2 * bare, 1)


def compare(old):
    earlier = {work.lower(): (longest, seconds) for work, longest, _, seconds, *_ in _jobs(old)}
    print("| Work | Verdict (s) | All views (s) | Earlier | Times as fast | Gap (ms) | Earlier | Idle |")
    print("|---" + "|--:" * 7 + "|")
    for work, longest, idle, seconds, verdict in _jobs(_SOURCE):
        old_longest, old_seconds = earlier.get(work.lower(), (math.nan, math.nan))
        times = f"{verdict:.1f}" * (verdict > 0) + f" | {seconds:.2f} | {old_seconds:.2f}"
        gaps = " | ".join(f"{1000 * gap:.0f}" for gap in (longest, old_longest, idle))
        print(f"| {work} | {times} | {old_seconds / seconds:.1f} | {gaps} |".replace("nan", ""), flush=True)


if __name__ == "__main__":
    compare(Path(sys.argv[1]))
