"""The slowest work on long tables and many levels, against an earlier version. In CPU seconds.

git worktree add ../old 725441e
python -m tests.benchmarks.slow_paths ../old
"""

import argparse
import tempfile
from pathlib import Path

from tests.benchmarks.processes import SOURCE, command_cost, cost_of
from tests.benchmarks.timing import shape_in_words, write_table

TARGET = 4
# A view has no command. The first file is small, and loads the code.
_VIEW = """
import sys, time
import numpy as np
from analysis.forward.added_t import added_t
from analysis.forward.options import ForwardOptions
from analysis.forward.sizes import sweep
from analysis.work import Work, final
from tests.building import columns_of, design_of

for path in sys.argv[1:]:
    values = np.loadtxt(path, delimiter=",", skiprows=1)
    design, started = design_of(columns_of(values[:, :-1], values[:, -1])), time.process_time()
    {call}
print(time.process_time() - started)
"""
_VIEWS = {
    "Term tests": "added_t(design, design.full_model, 0, Work())",
    "Sizes": "final(sweep(design, ForwardOptions(), 0, Work()))",
}
_JOBS = (
    ("Term tests", 100_000, 24, 0),
    ("Sizes", 100_000, 24, 0),
    ("report", 200_000, 9, 0),
    ("recommend", 20_000, 5, 200),
    ("monitor", 2_000, 5, 200),
)


def _seconds(source, job, small, path):
    if job in _VIEWS:
        return float(cost_of(source, "-c", _VIEW.format(call=_VIEWS[job]), small, path).output)
    command_cost(source, job, small)  # compiles the kernels
    return command_cost(source, job, path).seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, help="a folder with the earlier source")
    parser.add_argument("jobs", nargs="*", help="default: all")
    arguments = parser.parse_args()
    print("| Work | Ours | Earlier | Times as fast |\n|---|--:|--:|--:|")
    for job, n, terms, levels in _JOBS:
        if arguments.jobs and job not in arguments.jobs:
            continue
        with tempfile.TemporaryDirectory() as folder:
            small = write_table(Path(folder, "small.csv"), 200, 5, min(levels, 3))
            path = write_table(Path(folder, "table.csv"), n, terms, levels)
            ours, earlier = (_seconds(each, job, small, path) for each in (SOURCE, arguments.old.resolve()))
        name = f"{job}, {shape_in_words(n, terms, levels)}"
        ratio = f"{earlier / ours:.1f}" + " MISSED" * (earlier < TARGET * ours)
        print(f"| {name} | {ours:.1f} | {earlier:.1f} | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
