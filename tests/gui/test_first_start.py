import os
import subprocess
import sys
from pathlib import Path

_CLOSE_WHILE_COMPILING = """
import multiprocessing
from PySide6.QtCore import QSettings, Qt
from gui.application import make_application, open_window
from analysis.wording import COMPILING
from tests.driving import wait_until

application = make_application()
QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, {folder!r})
window = open_window(None)
wait_until(lambda: window.session.table)
assert window.session.project.name == "example:ozone"
labels = window.reveal("Forward plot").notice.message, window.statusBar().activity
wait_until(lambda: all(label.text() == COMPILING for label in labels))  # each has a timer of its own

window.session.document.edit_section("Exclude", "model", excluded_rows=(1,))
wait_until(lambda: window.reveal("Dataset").table.cells.headerData(0, Qt.Orientation.Vertical) == "× 1")
compilers = multiprocessing.active_children()
assert compilers and window.session.monitoring.value is None

window.close_guards.clear()
assert window.close()
for compiler in compilers:
    compiler.join()
    assert compiler.exitcode
"""


def test_the_window_works_and_closes_while_the_kernels_compile(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "FORWARDFIT_STATE_DIR": str(tmp_path)}
    command = [sys.executable, "-c", _CLOSE_WHILE_COMPILING.format(folder=str(tmp_path))]
    result = subprocess.run(
        command, cwd=Path(__file__).parents[2], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert "Traceback" not in result.stderr
    assert not list(tmp_path.glob("*/filled"))
