"""Where compiled kernels are kept. The folders are named by content, so a stale kernel cannot be found."""

import functools
import hashlib
import importlib.util
import os
import re
import sys
from concurrent.futures import Future
from pathlib import Path

import platformdirs

_KERNELS = Path(__file__).parent
_CACHE = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("forwardfit", False))
_KERNEL_IMPORT = re.compile(rb"^from analysis\.kernels\.(\w+) import", re.MULTILINE)

# Other processes that are filling the cache. No kernel is loaded here until they are done.
being_filled: list[Future[None]] = []


@functools.cache
def source_digest(path: Path) -> str:
    """A hash of a kernel file and of every kernel file that it imports, however indirectly.

    numba's own cache misses an edit to a callee in another file.
    """
    source = path.read_bytes()
    imported = [source_digest(path.with_stem(name.decode())) for name in _KERNEL_IMPORT.findall(source)]
    return _digest(source + "".join(imported).encode())


def folder_of(module: str) -> Path:
    return _CACHE / f"{module}-{source_digest(_KERNELS / f'{module}.py')}"


def filled_mark() -> Path:
    """Exists once this installation's kernels are compiled. numba, too, goes by place and time."""
    numba = importlib.util.find_spec("numba")
    folders = [Path(folder) for folder in (numba and numba.submodule_search_locations) or ()]
    files = [(str(path), path.stat().st_mtime_ns) for path in (*folders, *sorted(_KERNELS.glob("*.py")))]
    return _CACHE / f"filled-{_digest(repr((sys.version, files)).encode())}"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
