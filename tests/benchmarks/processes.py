"""The CPU time and the peak memory of a new process. Not for Windows."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

SOURCE = Path(__file__).parents[2]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def cost_of(source, *arguments):
    """Of Python with these arguments, in a folder of ForwardFit's source."""
    environment = os.environ | {"PYTHONPATH": str(source), "OPENBLAS_NUM_THREADS": "1"}
    words = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(words, cwd=source, env=environment, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(words)} failed in {source}.")
    megabytes = usage.ru_maxrss / 1024 ** (2 if sys.platform == "darwin" else 1)
    return Cost(usage.ru_utime + usage.ru_stime, megabytes, output)


def table_file(path, *shape):
    """`write_table` in another process, since this one's peak memory is handed down to its children."""
    cost_of(
        SOURCE, "-c", f"from tests.benchmarks.timing import write_table; write_table({str(path)!r}, *{shape})"
    )
    return path


def command_cost(source, command, path):
    """From start to exit, with default flags."""
    output = ["--output", path.with_suffix(".html")] if command == "report" else ["--json"]
    return cost_of(source, "main.py", command, path, *output)
