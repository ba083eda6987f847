# The PyInstaller recipe. Run it through packaging/build.py, which first draws the icon.
import re
import sys
from pathlib import Path

ROOT = Path(SPECPATH).parent
sys.path.insert(0, str(ROOT))

from analysis import __version__
from main import COMMANDS

WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"
ICON = {"win32": str(ROOT / "build/icon.ico"), "darwin": str(ROOT / "build/icon.icns")}.get(sys.platform)

UNUSED_MODULES = [
    *("tkinter", "setuptools", "pkg_resources", "pytest", "_pytest", "hypothesis", "mypy", "pygments", "rich"),
    *("statsmodels", "mpmath", "readline", "curses", "sqlite3", "numba.cuda", "numba.tests", "numpy.f2py"),
    *("scipy.stats", "scipy.optimize", "scipy.spatial", "scipy.interpolate", "scipy.integrate", "scipy.signal"),
    *("scipy.ndimage", "scipy.fft", "scipy.cluster", "pyqtgraph.opengl", "pyqtgraph.examples"),
    *("PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtDBus"),
]
UNUSED_FILES = re.compile(
    r"Qt6?(Qml|Quick|Network|VirtualKeyboard|EglFS|EglFs)|Qt/translations|/translations/qt"
    r"|plugins/(egldeviceintegrations|generic|networkinformation|tls)|libq(eglfs|linuxfb|minimal|vkkhr|vnc|gtk3)"
    r"|imageformats/(lib)?q(gif|icns|jpeg|pdf|tga|tiff|wbmp|webp)|pyqtgraph/(colors/maps|icons/peegee)"
)

found = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / "resources"), "resources"), (str(ROOT / "docs"), "docs")],
    hiddenimports=[module for module, _ in COMMANDS.values()],
    excludes=UNUSED_MODULES,
    # As source files, or numba would key its cache on the working directory.
    module_collection_mode={"analysis.kernels": "py"},
)


def wanted(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]


archive = PYZ(found.pure)


def program(name, console):
    return EXE(archive, found.scripts, exclude_binaries=True, name=name, console=console, icon=ICON, upx=False)


# A Windows program has a console or not from birth, so there are two.
programs = [program("forwardfit", console=not MACOS)]
if WINDOWS:
    programs.append(program("ForwardFit Window", console=False))
folder = COLLECT(*programs, wanted(found.binaries), wanted(found.datas), name="ForwardFit", upx=False)
if MACOS:
    BUNDLE(
        folder,
        name="ForwardFit.app",
        icon=ICON,
        bundle_identifier="forwardfit",
        version=__version__,
        info_plist={"NSHighResolutionCapable": True},
    )
