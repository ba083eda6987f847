import numpy as np
import pytest

from tests.building import project_of
from tests.driving import load
from tests.panel_driving import window_without_analyses


@pytest.fixture
def frame(request, monkeypatch):
    monkeypatch.setattr("gui.library.feature.install", lambda frame: None)
    window = window_without_analyses(request)
    columns = {
        "x": [5, 3, np.nan, 8, 1, 9],
        "dose": [10, 9, 10, 2, 9, 2],
        "site": ["b", "a", "b", "c", "a", "c"],
        "y": [1, 2, 3, 4, 5, 6],
    }
    load(window, project_of(columns, ["x", "dose", "site"], forced=["x"]))
    return window


@pytest.fixture
def panel(frame):
    return frame.reveal("Dataset")
