"""The forward search against the plain NumPy version, and its peak memory."""

import itertools
import multiprocessing
import re
from pathlib import Path

import numpy as np

from analysis.forward.monitor import monitor
from analysis.forward.options import ForwardOptions
from analysis.work import Work, final
from tests.benchmarks.timing import Comparison, best_time
from tests.building import columns_of, design_of
from tests.reference.forward_search import plain_criteria, plain_start

STATUS = Path("/proc/self/status")
ONE_MODEL = ForwardOptions(sizes=(5,))


def generated(rng, n, terms, forced=0):
    """Correlated terms, of which the first four matter, and 10% shifted rows."""
    X = rng.normal(size=(n, terms)) + 0.5 * rng.normal(size=(n, 1))
    y = 1 + X[:, :4].sum(axis=1) + rng.normal(size=n)
    y[rng.choice(n, n // 10, replace=False)] += 6
    names = [f"x{j + 1}" for j in range(terms)]
    return design_of(columns_of(X, y), names, names[:forced])


def run_monitor(design, options):
    return final(monitor(design.keeping(np.ones(design.n, dtype=bool)), options, 1, Work()))  # nothing cached


def run_plain(design, models, rng):
    for model in models:
        columns = design.columns_of(model)
        start = plain_start(design.X[:, columns], design.y, rng)
        plain_criteria(design.X, design.y, columns, start, 3 * len(columns) + 1)


def plain_long_seconds(rng):
    """One plain search of 10,000 rows."""
    design = generated(rng, 10_000, 9)
    return best_time(lambda: run_plain(design, [(0, 1, 2, 3)], rng), 1)


def run():
    rng = np.random.default_rng()
    short, options = generated(rng, 80, 9), ForwardOptions(sizes=(4, 5, 6), prune=False)
    models = [model for terms in (3, 4, 5) for model in itertools.combinations(range(9), terms)]
    assert sum(len(found.models) for found in run_monitor(short, options).searches) == len(models) == 336
    ours = best_time(lambda: run_monitor(short, options), 7)
    theirs = best_time(lambda: run_plain(short, models, rng), 2)
    yield Comparison(
        "Forward Cp, n = 80, 9 terms, sizes 4 to 6 (336 models)", "plain NumPy", ours, theirs, 40
    )

    long, longer = generated(rng, 10_000, 9, forced=4), generated(rng, 100_000, 9, forced=4)
    ours = best_time(lambda: run_monitor(long, ONE_MODEL), 7)
    theirs = best_time(lambda: run_plain(long, [long.forced], rng), 1)
    yield Comparison("Forward Cp, one model, n = 10,000, p = 5, P = 10", "plain NumPy", ours, theirs, 150)
    at_length = best_time(lambda: run_monitor(longer, ONE_MODEL))
    yield Comparison("The same at n = 100,000", "35 times ours at 10,000", at_length, 35 * ours, 1)

    if not STATUS.exists():
        print("Peak memory is skipped: it is read from Linux's /proc.")
        return
    for work, job in (("24,310 models at n = 200", many_models), ("One model at n = 1,000,000", many_rows)):
        with multiprocessing.get_context("spawn").Pool(1) as fresh_process:
            peak = fresh_process.apply(job)
        yield Comparison(f"{work}: the process's peak memory, in MB", "the limit", peak, 1_000, 1)


def many_models():
    design = generated(np.random.default_rng(), 200, 17)
    assert len(run_monitor(design, ForwardOptions(sizes=(9,))).searches[0].models) == 24_310
    return peak_megabytes()


def many_rows():
    final(monitor(generated(np.random.default_rng(), 1_000_000, 9, forced=4), ONE_MODEL, 1, Work()))
    return peak_megabytes()


def peak_megabytes():
    """`getrusage` would count the parent process's peak too."""
    return int(re.search(r"VmHWM:\s*(\d+) kB", STATUS.read_text())[1]) * 1024 / 1e6
