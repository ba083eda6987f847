"""The decorator that every kernel uses, and the timing of numba's compiler."""

import functools
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast, overload

import numba
import numpy as np
from numba.core import entrypoints, event

from analysis.kernels.cache import being_filled, folder_of
from analysis.work import Stopwatch, kernel_compiling, kernel_loading

Function = TypeVar("Function", bound=Callable[..., Any])

_FOLDER_LOCK = threading.Lock()


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**flags: Any) -> Callable[[Function], Function]: ...
def kernel(function: Function | None = None, /, **flags: Any) -> Any:
    """Compile with numba. Use as `@kernel`, or with further numba flags as `@kernel(inline="always")`."""
    if function is None:
        return functools.partial(kernel, **flags)
    folder = folder_of(function.__module__.rpartition(".")[2])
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
        for elsewhere in being_filled:
            elsewhere.result()
        self._stopwatch.start()

    def on_end(self, _: object) -> None:
        self._stopwatch.end()


# numba would do both at the first call, where they would count as analysis and not as loading.
entrypoints.init_all()
numba.typeof(np.empty(0))
event.register("numba:compiler_lock", _Timer(kernel_loading))
event.register("numba:compile", _Timer(kernel_compiling))
