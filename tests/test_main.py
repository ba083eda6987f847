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
