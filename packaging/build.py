"""Build the standalone application into dist/, as a folder and as an archive."""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

from shipped_kernels import families

ROOT = Path(__file__).resolve().parents[1]
HERE = ROOT / "packaging"
DIST = ROOT / "dist"
ICON = ROOT / "resources" / "icon.svg"
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def draw_icons() -> None:
    from PySide6.QtGui import QGuiApplication, QIcon

    application = QGuiApplication(["build", "-platform", "offscreen"])
    (ROOT / "build").mkdir(exist_ok=True)
    for name, size in (("icon.ico", 256), ("icon.icns", 512)):
        if not QIcon(str(ICON)).pixmap(size).save(str(ROOT / "build" / name)):
            sys.exit(f"Qt could not write {name}.")
    application.shutdown()


def compile_kernels() -> None:
    """For each family of processors that this machine can run."""
    target = ROOT / "build" / "compiled"
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir()

    def for_family(settings: dict[str, str]) -> None:
        with tempfile.TemporaryDirectory() as caches:
            # Without docstrings, as in the application: numba's cache goes by the bytecode.
            command = [sys.executable, "-OO", "-m", "analysis.warm_up"]
            subprocess.run(
                command, cwd=ROOT, env=os.environ | settings | {"NUMBA_CACHE_DIR": caches}, check=True
            )
            (filled,) = Path(caches).iterdir()
            shutil.make_archive(str(target / settings["NUMBA_CPU_NAME"]), "zip", filled)

    with ThreadPoolExecutor() as pool:
        list(pool.map(for_family, families()))


def locked_dependencies() -> set[str]:
    """Every package that ForwardFit needs at run time on any system."""
    packages = {
        each["name"]: each for each in tomllib.loads((ROOT / "uv.lock").read_text("utf-8"))["package"]
    }
    needed, waiting = set(), ["forwardfit"]
    while waiting:
        needed.add(name := waiting.pop())
        waiting += {each["name"] for each in packages[name].get("dependencies", [])} - needed
    return needed - {"forwardfit"}


def collect_licences(folder: Path) -> None:
    target = folder / "licences"
    shutil.copytree(HERE / "licences", target)
    shutil.copy(ROOT / "LICENSE", target / "ForwardFit.txt")
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    sources = {"python": [home / "LICENSE.txt" for home in homes]} | system_licences(folder)
    for name in locked_dependencies():
        for distribution in metadata.distributions(name=name):
            files = [file for file in distribution.files or () if ".dist-info" in file.parts[0]]
            sources[name] = [Path(file.locate()) for file in files if _LICENCE_FILE.search(str(file))]
    for name, paths in sources.items():
        for index, path in enumerate(filter(Path.is_file, paths), start=1):
            (target / name).mkdir(exist_ok=True)
            shutil.copy(path, target / name / f"{index}-{path.name}")


def system_licences(folder: Path) -> dict[str, list[Path]]:
    """Of the Debian libraries that PyInstaller took along."""
    if not shutil.which("dpkg-query"):
        return {}
    taken = [f"*/{path.name}" for path in (folder / "_internal").glob("*.so*") if not path.is_symlink()]
    owners = subprocess.run(["dpkg-query", "--search", *taken], capture_output=True, text=True).stdout
    names = {line.partition(":")[0] for line in owners.splitlines()}
    return {name: [Path("/usr/share/doc", name, "copyright")] for name in names}


def finish_for_linux(folder: Path) -> None:
    kept: dict[bytes, Path] = {}
    for library in sorted(path for path in folder.rglob("*.so*") if not path.is_symlink()):
        # Stripping breaks the libraries that a wheel carries, since their headers were patched.
        if library.parent.suffix != ".libs":
            subprocess.run(["strip", "--strip-unneeded", library], check=True)
        if (twin := kept.setdefault(hashlib.sha256(library.read_bytes()).digest(), library)) != library:
            library.unlink()
            library.symlink_to(os.path.relpath(twin, library.parent))
    shutil.copy(ICON, folder / "forwardfit.svg")
    for name in ("forwardfit.desktop", "add-to-menu.sh"):
        shutil.copy(HERE / name, folder)


def main() -> None:
    shutil.rmtree(DIST, ignore_errors=True)
    draw_icons()
    compile_kernels()
    recipe = ["--noconfirm", "--log-level=WARN", str(HERE / "forwardfit.spec")]
    subprocess.run([sys.executable, "-m", "PyInstaller", *recipe], cwd=ROOT, check=True)
    folder = DIST / "ForwardFit"
    if sys.platform == "darwin":  # the bundle is the application; the licences go beside it
        shutil.rmtree(folder)
        folder.mkdir()
        (DIST / "ForwardFit.app").rename(folder / "ForwardFit.app")
    if sys.platform == "linux":
        finish_for_linux(folder)
    collect_licences(folder)
    name = DIST / f"ForwardFit-{platform.system()}-{platform.machine()}".lower()
    archive = shutil.make_archive(str(name), "zip" if os.name == "nt" else "gztar", DIST, folder.name)
    unpacked = sum(path.lstat().st_size for path in folder.rglob("*"))
    print(
        f"{archive}: {Path(archive).stat().st_size / 2**20:.0f} MiB, and {unpacked / 2**20:.0f} MiB unpacked"
    )


if __name__ == "__main__":
    main()
