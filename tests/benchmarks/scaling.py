"""CPU time and peak memory of `recommend` and `rank`, as rows, columns, levels and true terms grow tenfold.

python -m tests.benchmarks.scaling
"""

import tempfile
from pathlib import Path

from tests.benchmarks.processes import SOURCE, command_cost, cost_of, table_file
from tests.benchmarks.timing import shape_in_words

COMMANDS = ("recommend", "rank")
SHAPES = (
    *((n, 9, 0) for n in (2_000, 20_000, 200_000, 2_000_000)),
    *((1_000, terms, 0) for terms in (50, 500, 5_000)),
    *((20_000, 5, levels) for levels in (10, 100, 1_000)),
)
MANY_TERMS = (45, 450)  # that matter, of 1,000 on 3,000 rows
_WRITE_MANY = """
import numpy as np
from tests.benchmarks.wide_tables import sparse_table
X, y, _ = sparse_table(np.random.default_rng(0), 3_000, 1_000, {terms}, 0.5, noise=1)
names = ",".join([*(f"x{{j + 1}}" for j in range(1_000)), "y"])
np.savetxt({path!r}, np.column_stack([X, y]), "%.4f", ",", header=names, comments="")
"""


def _line(name, path):
    costs = (command_cost(SOURCE, command, path) for command in COMMANDS)
    figures = " | ".join(f"{cost.seconds:.1f} s, {cost.megabytes:,.0f} MB" for cost in costs)
    print(f"| {name} | {figures} |", flush=True)


def main():
    print("| Table | " + " | ".join(f"`{command}`" for command in COMMANDS) + " |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = table_file(Path(folder, "table.csv"), 60, 80, 3)
        for command in COMMANDS:
            command_cost(SOURCE, command, path)  # compiles the kernels
        for n, terms, levels in SHAPES:
            table_file(path, n, terms, levels)
            _line(shape_in_words(n, terms, levels), path)
        for terms in MANY_TERMS:
            cost_of(SOURCE, "-c", _WRITE_MANY.format(terms=terms, path=str(path)))
            _line(f"3,000 × 1,001, of which {terms} matter", path)


if __name__ == "__main__":
    main()
