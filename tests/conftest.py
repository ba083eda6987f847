import gc
import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = os.environ.get("FORWARDFIT_TEST_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

REFERENCE = Path(__file__).parents[2] / "shared" / "reference"


@pytest.fixture(scope="session")
def reference():
    """Other people's reference results, which are kept beside the checkout and not in it."""
    if not REFERENCE.is_dir():
        pytest.skip("the reference results (../shared/reference) are not beside this checkout")
    return REFERENCE


@pytest.fixture
def cli(capsys):
    """`cli("fit", path)` gives the JSON object; `cli.text` the readable output; `cli.error` the refusal."""
    from main import main

    class Cli:
        def __call__(self, *words):
            return json.loads(self.text(*words, "--json"))

        def text(self, *words):
            status = main([str(word) for word in words])
            captured = capsys.readouterr()
            assert status == 0, captured.err
            return captured.out

        def error(self, *words):
            assert main([str(word) for word in words]) == 2
            return capsys.readouterr().err

    return Cli()


@pytest.fixture(scope="session")
def application(qapp):
    from gui.application import make_application

    return make_application()


@pytest.fixture
def with_checks():
    """The window then checks each answer, as it does in use. That takes ten times as long as finding it."""


@pytest.fixture
def window(application, qtbot, tmp_path, monkeypatch, request):
    """The whole window, shown, with nothing open. See `tests/driving.py`."""
    from PySide6.QtCore import QCoreApplication, QEvent, QSettings, Qt

    from gui.window import make_window

    if "with_checks" not in request.fixturenames:
        monkeypatch.setattr("gui.validation.feature.keep_checking", lambda session: None)
    monkeypatch.setenv("FORWARDFIT_STATE_DIR", str(tmp_path / "state"))
    frame = make_window(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat))
    frame.setWindowState(Qt.WindowState.WindowNoState)
    frame.resize(1366, 740)
    frame.show()
    qtbot.waitExposed(frame)
    yield frame
    frame.close_guards.clear()
    frame.close()
    frame.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
