import pytest

from gui.files import feature
from tests.gui.bare import bare_window


@pytest.fixture
def window(application, tmp_path, monkeypatch):
    """Opening and saving need none of the analysis."""
    monkeypatch.setenv("FORWARDFIT_STATE_DIR", str(tmp_path / "state"))
    with bare_window(tmp_path, feature) as frame:
        yield frame
