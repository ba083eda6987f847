"""The decorator that every kernel uses, and the timing of numba's compiler."""

import functools
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any, TypeVar, cast, overload

import numba
import numpy as np
from numba.core import caching, entrypoints, event

from analysis.kernels.cache import Locator, being_filled
from analysis.kernels.stopwatch import Stopwatch, kernel_compiling, kernel_loading

Function = TypeVar("Function", bound=Callable[..., Any])


@functools.cache
def _can_cache() -> bool:
    try:
        Locator.ensure_cache_path()
    except OSError:
        return False
    return True


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**flags: Any) -> Callable[[Function], Function]: ...
def kernel(function: Function | None = None, /, **flags: Any) -> Any:
    """Compile with numba. Use as `@kernel`, or with further numba flags as `@kernel(inline="always")`.

    A kernel that allocates nothing may pass the private `_nrt=False`, which drops the counting of references
    to arrays. The subset search takes a third longer without it, and the forward search a fifth.
    """
    if function is None:
        return functools.partial(kernel, **flags)
    # Set each time, since numba forgets it whenever its environment variables change.
    numba.config.CACHE_LOCATOR_CLASSES = f"{Locator.__module__}.Locator"
    compiled = numba.njit(nogil=True, error_model="numpy", **flags)(function)
    if _can_cache():
        compiled._cache = _PatientCache(function)
    return cast(Function, compiled)


class _PatientCache(caching.FunctionCache):  # type: ignore[misc]
    """Waits for a kernel that is missing, so long as other processes may bring it."""

    def load_overload(self, *key: object) -> object:
        found = super().load_overload(*key)
        if found or not being_filled:
            return found
        kernel_compiling.start()
        try:
            while not found and being_filled:
                elsewhere = being_filled[0]
                if wait([elsewhere], 0.1).done:
                    elsewhere.result()
                    being_filled.remove(elsewhere)
                found = super().load_overload(*key)
        finally:
            kernel_compiling.end()
        return found


class _Timer(event.Listener):  # type: ignore[misc]
    def __init__(self, stopwatch: Stopwatch) -> None:
        self._stopwatch = stopwatch

    def on_start(self, _: object) -> None:
        self._stopwatch.start()

    def on_end(self, _: object) -> None:
        self._stopwatch.end()


# numba would do both at the first call, where they would count as analysis and not as loading.
entrypoints.init_all()
numba.typeof(np.empty(0))
event.register("numba:compiler_lock", _Timer(kernel_loading))
event.register("numba:compile", _Timer(kernel_compiling))
