"""Runs first in the standalone application, and puts its compiled kernels where numba will look.

numba takes compiled code only for the very processor that it was told of, so it is told of a family.
"""

import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np


def families() -> list[dict[str, str]]:
    """numba's settings for each family of processors that this one belongs to, the fastest first."""
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    has = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    known = {
        "X86_V4": ("x86-64-v4", "+avx2"),
        "X86_V3": ("x86-64-v3", "+avx2"),
        "ASIMD": ("generic", "+neon"),
    }
    return [
        {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": features}
        for extension, (name, features) in known.items()
        if extension in has
    ]


def _install(shipped: Path) -> None:
    from analysis.kernels.cache import FOLDER  # only now, since its name holds the family's

    if not FOLDER.exists():
        FOLDER.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=FOLDER.parent) as draft:  # another start must not see half of it
            shutil.unpack_archive(shipped, Path(draft, "kernels"))
            Path(draft, "kernels").rename(FOLDER)


def _use_shipped_kernels(folder: Path) -> None:
    for settings in families():
        if (shipped := folder / f"{settings['NUMBA_CPU_NAME']}.zip").exists():
            os.environ.update(settings)
            with contextlib.suppress(OSError):  # they are then compiled as usual
                _install(shipped)
            return


if bundle := getattr(sys, "_MEIPASS", None):
    _use_shipped_kernels(Path(bundle, "compiled"))
