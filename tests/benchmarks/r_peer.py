"""Running an R package on the same data, timed by R itself so that start-up and reading do not count."""

import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass(frozen=True)
class PeerRun:
    seconds: float
    values: dict[str, np.ndarray]  # flat; a matrix comes column by column


def r_has(package):
    """Whether R and this package are installed. If not, says why the comparison is skipped."""
    command = ["Rscript", "-e", f"library({package})"]
    found = bool(shutil.which("Rscript")) and subprocess.run(command, capture_output=True).returncode == 0
    if not found:
        print(f"Skipped: R with the package {package} is not installed.")
    return found


def run_r(package, timed, inputs, values=None, repeats=1):
    """Time `result <- timed`, where `inputs` names vectors and matrices, and keep the shortest run.

    `values` maps names to R expressions for the numbers wanted back, such as {"b": "coef(result)"}.
    """
    values = {"seconds": "seconds"} | (values or {})
    lines = [f"suppressMessages(library({package}))", "set.seed(1)"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for variable, numbers in inputs.items():
            array = np.asarray(numbers, dtype=float)
            array.T.tofile(folder / f"{variable}.in")
            lines.append(f'{variable} <- readBin("{variable}.in", "double", {array.size}L)')
            if array.ndim == 2:
                lines.append(f"dim({variable}) <- c{array.shape}")
        lines.append("seconds <- Inf")
        lines += [f'seconds <- min(seconds, system.time(result <- {timed})[["elapsed"]])'] * repeats
        lines += [f'writeBin(as.double({code}), "{variable}.out")' for variable, code in values.items()]
        (folder / "peer.R").write_text("\n".join(lines) + "\n", encoding="utf-8")
        finished = subprocess.run(["Rscript", "peer.R"], cwd=folder, capture_output=True, text=True)
        if finished.returncode:
            raise RuntimeError(f"R failed:\n{finished.stderr}")
        found = {variable: np.fromfile(folder / f"{variable}.out") for variable in values}
    return PeerRun(float(found.pop("seconds")[0]), found)
