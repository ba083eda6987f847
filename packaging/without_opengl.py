"""Runs first in the standalone application.

pyqtgraph imports Qt's OpenGL bindings, 9 MiB, only to define a widget that ForwardFit never makes.
"""

import sys
from types import ModuleType

for name in ("PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"):
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name])["QOpenGLWidget"] = type("QOpenGLWidget", (), {})
