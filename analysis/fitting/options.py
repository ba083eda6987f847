"""How one model is fitted."""

from dataclasses import dataclass
from pathlib import Path

from analysis.fitting.covariance import Covariance, read_covariance
from analysis.fitting.robust.options import ROBUST_METHODS, RobustSettings
from analysis.options import Kind, choice, option, real
from analysis.work import Work

METHODS = {"ols": "Least squares"} | ROBUST_METHODS
# What a fit can be drawn against in place of a variable, which cannot have these names.
OBSERVED = ""  # its own fitted values
EFFECTS = " "  # each variable in a small plot

SOLVERS = {
    "auto": "Accurate (default)",
    "qr": "QR",
    "pivoted-qr": "Pivoted QR",
    "svd": "SVD",
    "normal": "Normal equations",
    "lsqr": "LSQR",
}
STANDARD_ERRORS = {"classical": "Classical", "hc3": "HC3 (unequal variances)"}


_COVARIANCE_FILE = Kind(
    "a file that holds a square matrix",
    lambda path: read_covariance(Path(path), Work()),
    show=lambda held: held.name,
)


@dataclass(frozen=True)
class FitOptions(RobustSettings):
    method: str = option("ols", "Method", "Least squares, or a robust method.", choice(METHODS), "--method")
    solver: str = option("auto", "Solver", "How least squares is computed.", choice(SOLVERS), "--solver")
    errors: str = option(
        "classical",
        "Standard errors",
        "For least squares. HC3 holds even if the rows differ in variance.",
        choice(STANDARD_ERRORS),
        "--errors",
    )
    level: float = option(0.95, "Confidence level", "Of intervals and bands.", real(0, 1), "--level")
    covariance: Covariance | None = option(  # noqa: RUF009
        None,
        "Covariance matrix",
        "A file with the errors' covariance, one row and column per data row, for generalised least squares.",
        _COVARIANCE_FILE,
        "--covariance",
    )

    @property
    def robust(self) -> bool:
        return self.method != "ols"

    @property
    def needs_independence(self) -> bool:
        """Or brings a covariance of its own, so that it cannot use a serial law."""
        return bool(self.robust or self.covariance or self.errors == "hc3")
