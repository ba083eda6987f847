"""Set up `.venv` from the lock file if need be, then start ForwardFit with the arguments given.

`test`, `benchmark` or `package` as the first argument runs that instead.
"""

import ctypes.util
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

# Before any annotation is evaluated. The whole file keeps to syntax that Python 3.6 can parse.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("ForwardFit needs Python 3.11 or later, but this is {}.{}.".format(*sys.version_info))

ROOT = Path(__file__).resolve().parents[1]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
TASKS = {  # name: dependency groups, and Python's arguments
    "test": (["dev"], ["-m", "pytest", "-n", "auto"]),
    "benchmark": (["dev", "benchmark"], ["-m", "tests.benchmarks"]),
    "package": (["package"], ["packaging/build.py"]),
}
# What Qt links to, by the Debian package that holds it.
QT_LIBRARIES = {
    "libegl1": "EGL", "libgl1": "GL", "libglib2.0-0": "glib-2.0", "libdbus-1-3": "dbus-1",
    "libfontconfig1": "fontconfig", "libfreetype6": "freetype", "libxkbcommon0": "xkbcommon",
    "libxkbcommon-x11-0": "xkbcommon-x11", "libx11-6": "X11", "libx11-xcb1": "X11-xcb",
    "libxcb-cursor0": "xcb-cursor", "libxcb-icccm4": "xcb-icccm", "libxcb-image0": "xcb-image",
    "libxcb-keysyms1": "xcb-keysyms", "libxcb-randr0": "xcb-randr", "libxcb-render0": "xcb-render",
    "libxcb-render-util0": "xcb-render-util", "libxcb-shape0": "xcb-shape", "libxcb-shm0": "xcb-shm",
    "libxcb-sync1": "xcb-sync", "libxcb-util1": "xcb-util", "libxcb-xfixes0": "xcb-xfixes",
    "libxcb-xkb1": "xcb-xkb",
}  # fmt: skip
# The tests run exported code in these. They skip a missing one, unless the variable asks for all.
PROGRAMS = {"r-base-core": "Rscript", "libreoffice-calc-nogui": "soffice", "texlive-latex-base": "pdflatex"}
WANTS_PROGRAMS = bool(os.environ.get("FORWARDFIT_ALL_PROGRAMS"))


def run(*command: str | Path) -> None:
    """Keep stdout for the program, whose output may be JSON."""
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(f"Setting up failed at: {' '.join(map(str, command))}")


def install_system_packages(task: str) -> bool:
    """False if some are still missing."""
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return True
    missing = [package for package, library in QT_LIBRARIES.items() if not ctypes.util.find_library(library)]
    others = {
        "fonts-dejavu-core": Path("/usr/share/fonts/truetype/dejavu").is_dir(),
        "python3-venv": shutil.which("uv") or importlib.util.find_spec("ensurepip"),
    }
    if task == "test" and WANTS_PROGRAMS:
        others.update((package, shutil.which(program)) for package, program in PROGRAMS.items())
    if task == "package":  # for PyInstaller
        python = "python{}.{}".format(*sys.version_info)
        others["binutils"] = shutil.which("objdump")
        others[f"lib{python}"] = sys.base_prefix != "/usr" or ctypes.util.find_library(python)
    missing += [package for package, present in others.items() if not present]
    install = ["apt-get", "install", "-y", "--no-install-recommends", *missing]
    if missing and os.geteuid():
        print(f"Some system packages are missing. Run:\n  sudo {' '.join(install)}", file=sys.stderr)
        return False
    if missing:
        print(f"Installing the system packages {', '.join(missing)}.", file=sys.stderr)
        run("apt-get", "update")
        run("env", "DEBIAN_FRONTEND=noninteractive", *install)
    return True


def find_uv() -> str:
    home = ROOT / ".uv"
    uv = shutil.which("uv") or shutil.which("uv", path=home / SCRIPTS)
    if uv:
        return uv
    run(sys.executable, "-m", "venv", home)
    run(home / SCRIPTS / "python", "-m", "pip", "install", "--quiet", "uv>=0.9,<1")
    return str(home / SCRIPTS / "uv")


def main(arguments: list[str]) -> int:
    task = arguments.pop(0) if arguments and arguments[0] in TASKS else ""
    groups, program = TASKS.get(task, ([], [str(ROOT / "main.py")]))
    stamp = (
        ROOT / ".venv" / f"ready-{task}-{hashlib.sha256((ROOT / 'uv.lock').read_bytes()).hexdigest()[:12]}"
    )
    if not stamp.exists() or WANTS_PROGRAMS:
        complete = install_system_packages(task)
        # Compiling the libraries at the first start would hold up the window.
        wanted = ["--compile-bytecode", "--no-default-groups", *(f"--group={group}" for group in groups)]
        run(find_uv(), "sync", "--frozen", "--inexact", "--no-install-project", "-p", sys.executable, *wanted)
        if complete:
            stamp.touch()
    command = [str(ROOT / ".venv" / SCRIPTS / "python"), *program, *arguments]
    if task:
        os.chdir(ROOT)
    if os.name == "posix":
        os.execv(command[0], command)
    return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
