# The PyInstaller recipe. Run it through packaging/build.py, which first draws the icon and compiles the kernels.
import re
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports

ROOT = Path(SPECPATH).parent
sys.path.insert(0, str(ROOT))

from analysis import __version__
from analysis.data.reading import SUFFIXES
from analysis.project.storage import SUFFIX
from main import COMMANDS

WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"
ICON = {"win32": str(ROOT / "build/icon.ico"), "darwin": str(ROOT / "build/icon.icns")}.get(sys.platform)

UNUSED_MODULES = [
    *("tkinter", "setuptools", "pkg_resources", "pytest", "_pytest", "hypothesis", "mypy", "pygments", "rich"),
    *("statsmodels", "mpmath", "readline", "pydoc_data", "xmlrpc", "doctest", "curses", "sqlite3", "numba.cuda", "numba.tests"),
    *("ssl", "_ssl", "_hashlib", "numba.np.ufunc.tbbpool", "scipy.io._fast_matrix_market._fmm_core"),
    *("scipy.stats", "scipy.interpolate", "scipy.integrate", "scipy.signal"),
    *("scipy.ndimage", "scipy.cluster", "pyqtgraph.opengl", "pyqtgraph.examples"),
    *("PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtDBus", "pandas.io.formats.style"),
]
UNUSED_FILES = re.compile(
    r"Qt6?(Qml|Quick|Network|VirtualKeyboard|EglFS|EglFs)|Qt/translations|/translations/qt"
    r"|plugins/(egldeviceintegrations|generic|networkinformation|tls)|libqt-plugin-wayland-egl|libqxcb-(egl|glx)|libq(eglfs|linuxfb|minimal|vkkhr|vnc|gtk3)"
    r"|imageformats/(lib)?q(gif|icns|jpeg|pdf|tga|tiff|wbmp|webp)|pyqtgraph/(colors/maps|icons/peegee)"
    r"|^lib(stdc\+\+|gcc_s|X11)\.so"  # the user's graphics drivers need the user's own
)

found = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / "resources"), "resources"), (str(ROOT / "docs"), "docs"), (str(ROOT / "build/compiled"), "compiled")],
    hiddenimports=["numba._devicearray", "scipy.optimize", *(module for module, _ in COMMANDS.values())],
    excludes=[*UNUSED_MODULES, "PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"],
    runtime_hooks=[str(ROOT / "packaging" / name) for name in ("without_opengl.py", "shipped_kernels.py")],
    optimize=2,  # the libraries' docstrings are a third of their code
    # As source files, or numba would key its cache on the working directory.
    module_collection_mode={"analysis.kernels": "py"},
)


def wanted(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]


def without_orphans(entries):
    """Drop the system libraries that only unused files needed, such as all of GTK."""
    system = {name for name, _, kind in entries if kind == "BINARY" and re.fullmatch(r"lib(?!python)[^/]*\.so.*", name)}
    sources = {name: source for name, source, kind in entries if kind != "SYMLINK"}
    waiting = [name for name in sources if name not in system]
    while waiting:
        needed = system & {Path(name).name for name, _ in get_imports(sources[waiting.pop()])}
        system -= needed
        waiting += needed
    return [entry for entry in entries if entry[0] not in system]


archive = PYZ(found.pure)


def program(name, console):
    return EXE(archive, found.scripts, [("O", None, "OPTION")] * 2, exclude_binaries=True, name=name, console=console, icon=ICON, upx=False)


def document_type(name, role, rank, suffixes):
    extensions = [suffix.removeprefix(".") for suffix in suffixes]
    return {"CFBundleTypeName": name, "CFBundleTypeRole": role, "LSHandlerRank": rank, "CFBundleTypeExtensions": extensions}


# A Windows program has a console or not from birth, so there are two.
programs = [program("forwardfit", console=not MACOS)]
if WINDOWS:
    programs.append(program("ForwardFit Window", console=False))
binaries = without_orphans(wanted(found.binaries))
folder = COLLECT(*programs, binaries, wanted(found.datas), name="ForwardFit", upx=False)
if MACOS:
    BUNDLE(
        folder,
        name="ForwardFit.app",
        icon=ICON,
        bundle_identifier="forwardfit",
        version=__version__,
        info_plist={
            "NSHighResolutionCapable": True,
            "LSMinimumSystemVersion": "14.0",
            "CFBundleDocumentTypes": [
                document_type("ForwardFit project", "Editor", "Owner", [SUFFIX]),
                document_type("Table", "Viewer", "Alternate", SUFFIXES),
            ],
        },
    )
