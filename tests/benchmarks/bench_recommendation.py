"""The default recommendation on the reference tables, against one GAM for each."""

import subprocess

from tests.benchmarks.other_tables import R_GAM
from tests.benchmarks.r_peer import r_has
from tests.benchmarks.real_tables import REFERENCE, answer, reference_tables
from tests.benchmarks.timing import Comparison, best_time

R_TIMING = """tables <- lapply(Sys.glob("*.csv"), read.csv, stringsAsFactors = TRUE)
cat(min(replicate(2, system.time(lapply(tables, fit_gam))[["elapsed"]])))
"""


def run():
    if not REFERENCE.is_dir() or not r_has("mgcv"):
        return
    tables = [table for table, _ in reference_tables().values()]
    ours = best_time(lambda: list(map(answer, tables)))
    ran = subprocess.run(
        ["Rscript", "-"], input=R_GAM + R_TIMING, cwd=REFERENCE, capture_output=True, text=True, check=True
    )
    yield Comparison(
        f"Recommendations for {len(tables)} real tables", "mgcv::gam", ours, float(ran.stdout), 2
    )
