import os
import shutil
import subprocess
import sys
from pathlib import Path

import analysis

_CALL = """
from analysis.kernels.search.singular_subsets import _unless_cancelled as kernel
print(kernel(1e-6, 1.0), len(kernel.stats.cache_hits))
"""


def _call(place, cache, frozen_as=None):
    frozen = f"import sys; sys.frozen = True; sys.executable = {str(frozen_as)!r}" if frozen_as else ""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-c", frozen + _CALL]
    value, hits = subprocess.check_output(command, cwd=place, env=environment, text=True).split()
    return float(value), bool(int(hits))


def test_the_cache_goes_by_the_source_alone(tmp_path):
    first, moved, cache = tmp_path / "first", tmp_path / "moved", tmp_path / "cache"
    shutil.copytree(Path(analysis.__file__).parent, first / "analysis", ignore=lambda *_: ["__pycache__"])
    for name in ("window.exe", "console.exe"):
        (tmp_path / name).write_text(name)
    assert _call(first, cache, tmp_path / "window.exe") == (1e-6, False)

    first.rename(moved)
    assert _call(moved, cache, tmp_path / "console.exe") == (1e-6, True)

    constants = moved / "analysis" / "kernels" / "constants.py"
    constants.write_text(constants.read_text().replace("1e-12", "1e-3"))
    assert _call(moved, cache) == (0.0, False)


def test_kernels_run_where_nothing_can_be_cached(tmp_path):
    (tmp_path / "file").touch()
    assert _call(Path(analysis.__file__).parents[1], tmp_path / "file") == (1e-6, False)
