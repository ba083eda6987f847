"""The decorator that every kernel uses: no GIL, and a cache that cannot go stale."""

import functools
import hashlib
import os
import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import numba
import platformdirs
from numba.core import event

from analysis.work import Stopwatch, kernel_compiling, kernel_loading

Function = TypeVar("Function", bound=Callable[..., Any])

_KERNELS = Path(__file__).parent
_FOLDER_LOCK = threading.Lock()
_CACHE = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("forwardfit", False))
_KERNEL_IMPORT = re.compile(rb"^from analysis\.kernels\.(\w+) import", re.MULTILINE)


@functools.cache
def source_digest(path: Path) -> str:
    """A hash of a kernel file and of every kernel file that it imports, however indirectly.

    numba's own cache misses an edit to a callee in another file.
    """
    source = path.read_bytes()
    imported = [source_digest(path.with_stem(name.decode())) for name in _KERNEL_IMPORT.findall(source)]
    return hashlib.sha256(source + "".join(imported).encode()).hexdigest()[:16]


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**flags: Any) -> Callable[[Function], Function]: ...
def kernel(function: Function | None = None, /, **flags: Any) -> Any:
    """Compile with numba. Use as `@kernel`, or with further numba flags as `@kernel(inline="always")`."""
    if function is None:
        return functools.partial(kernel, **flags)
    module = function.__module__.rpartition(".")[2]
    folder = _CACHE / f"{module}-{source_digest(_KERNELS / f'{module}.py')}"
    compiled = numba.njit(nogil=True, error_model="numpy", **flags)(function)
    # Modules may be imported on several threads at once, and numba reads the folder from a global.
    with _FOLDER_LOCK:
        numba.config.CACHE_DIR = str(folder)
        compiled.enable_caching()
    return cast(Function, compiled)


class _Timer(event.Listener):  # type: ignore[misc]
    def __init__(self, stopwatch: Stopwatch) -> None:
        self._stopwatch = stopwatch

    def on_start(self, _: object) -> None:
        self._stopwatch.start()

    def on_end(self, _: object) -> None:
        self._stopwatch.end()


event.register("numba:compiler_lock", _Timer(kernel_loading))
event.register("numba:compile", _Timer(kernel_compiling))
