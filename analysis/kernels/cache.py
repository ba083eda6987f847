"""Where compiled kernels are kept. The folder is named by all their source, so a stale one cannot be found.

numba's own cache misses an edit to a callee or a constant in another file. It also goes by the place of the
source and by the executable, which differ between two starts of the same standalone build.
"""

import hashlib
import importlib.metadata
import os
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Self

import platformdirs

# Other processes that are filling the cache. No kernel is compiled here until they are done.
being_filled: list[Future[None]] = []


def source_digest(folder: Path) -> str:
    sources = [path.read_bytes() for path in sorted(folder.rglob("*.py"))]
    return hashlib.sha256(b"\0".join(sources)).hexdigest()[:16]


_CACHES = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("forwardfit", False))
_COMPILER = f"numba-{importlib.metadata.version('numba')}-{sys.implementation.cache_tag}"
_PROCESSOR = os.environ.get("NUMBA_CPU_NAME", "host")
FOLDER = _CACHES / f"{_COMPILER}-{_PROCESSOR}-{source_digest(Path(__file__).parent)}"
FILLED_MARK = FOLDER / "filled"  # exists once the warm-up has compiled the kernels


class Locator:
    """What numba asks of a class named in NUMBA_CACHE_LOCATOR_CLASSES."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @classmethod
    def from_function(cls, function: Callable[..., Any], _: str) -> Self:
        return cls(function)

    @staticmethod
    def ensure_cache_path() -> None:
        FOLDER.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=FOLDER).close()

    def get_cache_path(self) -> str:
        return str(FOLDER)

    def get_source_stamp(self) -> str:
        return FOLDER.name

    def get_disambiguator(self) -> str:
        return self._function.__module__
