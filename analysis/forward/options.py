"""What the forward search monitors, how it starts, and how the shortlist is drawn up."""

from dataclasses import dataclass
from typing import Literal

from analysis.options import SWITCH, TEXT, Kind, Settings, choice, option, real, whole

STARTS = {"lms": "Least median of squares", "lts": "Least trimmed squares"}
DEFAULT_SUBSAMPLES = 1_000
_FINAL_STEPS = Kind(
    "a number of steps, a fraction between 0 and 1, or “all”",
    lambda text: "all" if text.strip().lower() == "all" else float(text),
    lambda value: value == "all" or 0 < value < 1 or (value >= 1 and value % 1 == 0),
    lambda value: value if value == "all" else f"{value:.15g}",
)


@dataclass(frozen=True)
class ForwardOptions(Settings):
    sizes: tuple[int, ...] = option(
        (),
        "Size",
        "The number of coefficients in the models to follow, counting the constant. "
        "Automatic is that of the best model on all rows.",
        whole(1),
        "--size",
        repeated=True,
    )
    start: str = option(
        "lms", "Start", "The robust fit that picks the first rows.", choice(STARTS), "--start"
    )
    subsamples: int = option(
        DEFAULT_SUBSAMPLES,
        "Subsamples",
        "How many random subsets to try for each start; 0 tries every subset.",
        whole(0),
        "--subsamples",
    )
    coverage: int | None = option(
        None,
        "Coverage",
        "How many rows the start must fit well. Automatic is just over half.",
        whole(1),
        "--coverage",
    )
    first_step: int | None = option(
        None, "First step", "The subset size at which monitoring begins.", whole(1), "--first-step"
    )
    final_steps: float | Literal["all"] = option(
        0.2,
        "Final steps",
        "The last steps, which decide the shortlist: a number, or a fraction of the rows. "
        "“all” shortlists every model and rejects none.",
        _FINAL_STEPS,
        "--final-steps",
    )
    keep: int = option(
        3,
        "Models kept",
        "Shortlist this many models with the smallest Cp at each final step.",
        whole(1, 1_000),
        "--keep",
    )
    quantiles: tuple[float, ...] = option(
        (0.025, 0.5, 0.975),
        "Envelope quantile",
        "A quantile of Cp for a correct model, drawn as an envelope.",
        real(0, 1),
        "--quantile",
        repeated=True,
    )
    reject_level: float = option(
        0.99999,
        "Rejection level",
        "Reject a model whose Cp stays above this quantile throughout the final steps.",
        real(0, 1),
        "--reject-level",
    )
    skip: tuple[str, ...] = option(
        (),
        "Skipped models",
        "A model to leave out together with its submodels, written as TERM;TERM.",
        TEXT,
        "--skip",
        repeated=True,
    )
    prune: bool = option(
        True, "Prune", "Skip the submodels of models rejected at a larger size.", SWITCH, "--no-prune"
    )
    max_models: int | None = option(
        None,
        "Most models",
        "The most models to follow of each size. If there are more, the most promising are followed.",
        whole(1),
        "--max-models",
    )
