"""Reading a million rows of ten columns, against pandas."""

import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.data.options import ReadOptions
from analysis.data.reading import read_table
from analysis.work import Work
from tests.benchmarks.timing import Comparison, best_time

ROWS, COLUMNS = 1_000_000, 10
TARGET = 1 / 1.5
MOST_MEMORY = 4  # times the table's size, above the idle program

# In a process of its own, whose peak is not this one's. The imports of pandas count against us.
_PEAK = """
import re, sys
from pathlib import Path
from analysis.data.reading import ReadOptions, Work, read_table

def bytes_of(field):
    return 1024 * int(re.search(field + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[1])

idle = bytes_of("VmRSS")
table = read_table(Path(sys.argv[1]), ReadOptions(), Work())
print((bytes_of("VmHWM") - idle) / sum(column.values.nbytes for column in table.columns))
"""


def _files(folder):
    """Each with its description, the arguments that pandas needs for it, and its target."""
    generator, path = np.random.default_rng(1), folder / "table.csv"
    frame = pd.DataFrame(1000 * generator.normal(size=(ROWS, COLUMNS))).add_prefix("x")
    frame.to_csv(path, index=False)
    yield path, "17 digits", {}, TARGET
    frame = frame.round(3)
    frame.to_csv(path, index=False)
    yield path, "3 decimals", {}, TARGET
    frame["x0"] = generator.choice(["low", "middle", "high"], ROWS)
    frame.loc[::50, "x5"] = np.nan
    frame.to_csv(path, index=False)
    yield path, "a category and empty cells", {}, TARGET
    frame["x1"] = (np.datetime64("2020-01-01T00:00") + np.arange(ROWS)).astype(str)
    for name in ("x2", "x3", "x4"):
        frame[name] = [f"{value:,.2f} €".translate(str.maketrans(",.", ".,")) for value in frame[name]]
    frame.loc[900_000, "x2"] = "lost"
    frame.to_csv(path, index=False, sep=";", decimal=",")
    yield path, "dates, 1.234,50 € and a stray word (pandas leaves them text)", {"sep": ";"}, None


def _pandas(path, **arguments):
    with warnings.catch_warnings(action="ignore"):  # float_precision is deprecated: all modes now round-trip
        pd.read_csv(path, float_precision="round_trip", **arguments)


def _peak(path):
    root = Path(__file__).parents[2]
    return float(subprocess.check_output([sys.executable, "-c", _PEAK, path], cwd=root))


def run():
    with tempfile.TemporaryDirectory() as folder:
        for path, description, arguments, target in _files(Path(folder)):
            repeats = 7 if target else 1
            ours = best_time(partial(read_table, path, ReadOptions(), Work()), repeats)
            theirs = best_time(partial(_pandas, path, **arguments), repeats)
            if sys.platform == "linux":
                peak = _peak(path)
                print(f"Reading, {description}: a peak of {peak:.1f} times the table's size")
                assert peak <= MOST_MEMORY or not target
            yield Comparison(f"Read {ROWS:,} x {COLUMNS}, {description}", "pandas", ours, theirs, target)
