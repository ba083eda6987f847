"""Each command from start to exit, with default flags and JSON output, on a small and a large table."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.timing import Comparison, best_time, write_table


def python(*arguments):
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)


def run():
    imports = best_time(partial(python, "-c", "import numba, pandas, scipy.linalg, scipy.special"))
    with tempfile.TemporaryDirectory() as folder:
        for n, terms in ((80, 9), (100_000, 24)):
            path = write_table(Path(folder, "table.csv"), n, terms)
            for command in ("inspect", "fit", "rank", "outliers", "recommend", "monitor"):
                ours = best_time(partial(python, "main.py", command, path, "--json"), 2)
                yield Comparison(
                    f"`{command}`, {n:,} × {terms + 1}", "importing the libraries", ours, imports
                )
