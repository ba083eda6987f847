import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def python(*arguments, **environment):
    kept = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    return subprocess.run(
        [sys.executable, *arguments], cwd=ROOT, env=kept | environment, capture_output=True, encoding="utf-8"
    )


def test_with_no_display_the_ozone_analysis_is_printed():
    if sys.platform != "linux":
        pytest.skip("other systems always have a display")
    result = python("main.py")
    assert result.returncode == 0
    assert "no display" in result.stderr
    assert "time, ibh, vis, vh" in result.stdout


def test_commands_do_not_import_qt():
    code = "import sys, main; main.main(['recommend', 'example:ozone']); sys.exit('PySide6' in sys.modules)"
    assert python("-c", code).returncode == 0


def test_the_first_screen_waits_for_no_heavy_library(tmp_path):
    code = f"""
import sys
from PySide6.QtCore import QSettings
from gui.application import make_application
application = make_application()
from gui.window import make_window
window = make_window(QSettings({str(tmp_path / "settings.ini")!r}, QSettings.Format.IniFormat))
window.show()
print(sorted({{"numba", "pandas", "scipy"}} & set(sys.modules)))
window.close()
"""
    result = python("-c", code, QT_QPA_PLATFORM="offscreen", FORWARDFIT_STATE_DIR=str(tmp_path))
    assert result.stdout.strip() == "[]", result.stderr


def test_an_unknown_command_is_named(cli):
    assert "no command “monitr”" in cli.error("monitr", "example:ozone")


def test_a_program_without_a_console_has_no_streams(tmp_path):
    code = "import sys, main; sys.stdout = sys.stderr = None; sys.exit(main.main(sys.argv[1:]))"
    assert python("-c", code, "inspect", "example:ozone", "--save", tmp_path / "a.ffit").returncode == 0
    assert (tmp_path / "a.ffit").exists()
    assert python("-c", code, "inspect", tmp_path / "lost.csv").returncode == 2


@pytest.mark.parametrize("delay", ["open_it()", "QTimer.singleShot(300, open_it)"])
def test_a_file_that_finder_opens_takes_the_place_of_the_example(tmp_path, delay):
    (path := tmp_path / "a.csv").write_text("x,y\n1,2\n2,5\n3,5\n")
    code = f"""
import os
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from gui import application, warm_up
warm_up.WarmUp.begin = lambda self: None
running = application.make_application()
window = application.open_window(None)
open_it = lambda: running.sendEvent(running, QFileOpenEvent({str(path)!r}))
{delay}
window.session.document.opened.connect(lambda: window.session.project.name == "a.csv" and os._exit(0))
QTimer.singleShot(60_000, lambda: os._exit(1))
running.exec()
"""
    folders = dict.fromkeys(("FORWARDFIT_STATE_DIR", "XDG_CONFIG_HOME"), str(tmp_path))
    result = python("-c", code, QT_QPA_PLATFORM="offscreen", **folders)
    assert result.returncode == 0, result.stderr
