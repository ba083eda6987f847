"""Run the benchmarks, or those named: `python3 packaging/bootstrap.py benchmark forward ranking`."""

import importlib
import os
import platform
import sys
from pathlib import Path

AREAS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))


def main(areas):
    if unknown := set(areas) - set(AREAS):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from {', '.join(AREAS)}.")
    print(f"{platform.platform()}, Python {platform.python_version()}, {os.cpu_count()} cores\n")
    print("| Work | Against | Ours (s) | Theirs (s) | Theirs / ours | Target |\n|---|---|--:|--:|--:|--:|")
    for area in areas or AREAS:
        for result in importlib.import_module(f"tests.benchmarks.bench_{area}").run():
            ratio = result.theirs / result.ours
            target = f"{result.target:.3g}{' MISSED' * (ratio < result.target)}" if result.target else ""
            figures = f"{result.ours:.3g} | {result.theirs:.3g} | {ratio:.3g} | {target}"
            print(f"| {result.work} | {result.against} | {figures} |", flush=True)


main(sys.argv[1:])
