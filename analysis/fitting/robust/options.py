"""The robust methods and their options."""

from dataclasses import dataclass

from analysis.options import SWITCH, Kind, Settings, option, real, whole

ROBUST_NAMES = {
    "mm": "MM",
    "s": "S",
    "lts": "Least trimmed squares (LTS)",
    "lms": "Least median of squares (LMS)",
    "bisquare": "Bisquare",
    "huber": "Huber",
    "exp": "Exponential reweighting",
    "trim": "Trim the largest residuals",
}
ROBUST_METHODS = ROBUST_NAMES | {"mm": "MM (recommended)"}  # as they are offered
OPTIONS_USED = {
    "mm": ("subsets",),
    "s": ("subsets",),
    "lts": ("subsets", "kept_share", "reweight"),
    "lms": ("subsets", "kept_share", "reweight"),
    "bisquare": (),
    "huber": (),
    "exp": ("rounds",),
    "trim": ("rounds", "trimmed_share"),
}

_HALF_OR_MORE = Kind("a number from 0.5 to 1", float, lambda share: 0.5 <= share <= 1)


@dataclass(frozen=True)
class RobustSettings(Settings):
    rounds: int = option(
        3, "Rounds", "How many times trim and exp weight the rows and refit.", whole(1, 1_000), "--rounds"
    )
    trimmed_share: float = option(
        0.05, "Trimmed share", "The share of the rows that trim leaves out.", real(0, 0.5), "--trim"
    )
    kept_share: float = option(
        0.5,
        "Kept share",
        "The share of the rows that LMS and LTS fit. A half resists the most bad rows.",
        _HALF_OR_MORE,
        "--kept-share",
    )
    subsets: int = option(
        1_000,
        "Random subsets",
        "How many random starts LMS, LTS, S and MM try.",
        whole(1, 10_000_000),
        "--subsets",
    )
    reweight: bool = option(
        True,
        "Reweight",
        "Finish LMS and LTS with least squares on the rows near their fit.",
        SWITCH,
        "--no-reweight",
    )
