"""How models are ranked, and how many are kept."""

from dataclasses import dataclass

from analysis.options import SWITCH, Settings, choice, option, whole

CRITERIA = {
    "sse": "SSE",
    "cp": "Cp",
    "aic": "AIC",
    "aicc": "AICc",
    "bic": "BIC",
    "ebic": "EBIC",
    "adj-r2": "Adjusted R²",
    "press": "PRESS",
}
BEST_OF_EACH_SIZE = 10
MOST_KEPT = 10_000
MOST_LISTED = 2**20


@dataclass(frozen=True)
class RankOptions(Settings):
    """Of `all`, `top` and `best`, the first that is set decides which models are kept."""

    alternatives = ("best", "top", "all")

    criterion: str | None = option(
        None,
        "Rank by",
        "The criterion. Automatic is EBIC for over 20 candidate terms; otherwise BIC, or AICc with fewer "
        "than four rows for each coefficient.",
        choice(CRITERIA),
        "--by",
    )
    exact: bool = option(
        False,
        "Keep searching",
        "Search until the result is proven, however long it takes.",
        SWITCH,
        "--exact",
    )
    best: int | None = option(
        None,
        "Best of each size",
        f"Keep this many models of each size ({BEST_OF_EACH_SIZE} unless told otherwise).",
        whole(1, MOST_KEPT),
        "--best",
    )
    top: int | None = option(
        None, "Best overall", "Keep this many models, whatever their size.", whole(1, MOST_KEPT), "--top"
    )
    all: bool = option(False, "List all", "List every model, for up to 20 candidate terms.", SWITCH, "--all")
    max_size: int | None = option(
        None,
        "Largest size",
        "The most coefficients in a model, counting the constant.",
        whole(1),
        "--max-size",
    )
