"""CPU time and peak memory of `recommend` and `rank`, as rows, columns and levels grow tenfold.

python -m tests.benchmarks.scaling
"""

import tempfile
from pathlib import Path

from tests.benchmarks.processes import SOURCE, command_cost, table_file
from tests.benchmarks.timing import shape_in_words

COMMANDS = ("recommend", "rank")
SHAPES = (
    *((n, 9, 0) for n in (2_000, 20_000, 200_000, 2_000_000)),
    *((1_000, terms, 0) for terms in (50, 500, 5_000)),
    *((20_000, 5, levels) for levels in (10, 100, 1_000)),
)


def main():
    print("| Table | " + " | ".join(f"`{command}`" for command in COMMANDS) + " |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = table_file(Path(folder, "table.csv"), 60, 80, 3)
        for command in COMMANDS:
            command_cost(SOURCE, command, path)  # compiles the kernels
        for n, terms, levels in SHAPES:
            table_file(path, n, terms, levels)
            costs = (command_cost(SOURCE, command, path) for command in COMMANDS)
            figures = " | ".join(f"{cost.seconds:.1f} s, {cost.megabytes:,.0f} MB" for cost in costs)
            print(f"| {shape_in_words(n, terms, levels)} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
