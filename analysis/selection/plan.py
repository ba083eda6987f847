"""From the options to a search: the criterion, the sizes and the models to keep."""

from dataclasses import dataclass

from analysis.errors import InputError
from analysis.selection.candidates import Candidates
from analysis.selection.options import BEST_OF_EACH_SIZE, CRITERIA, MOST_LISTED, RankOptions
from analysis.selection.ordering import Contest, contest_by_size, default_criterion, overall_contest
from analysis.selection.press import press_effort
from analysis.selection.search import TreeSearch
from analysis.selection.space import count_by_size, space_of
from analysis.wording import count

PRESS_EFFORT = 3e9  # two seconds or so on one core
_PRESS_RIVALS = 100  # of each size, when there are too many models to compare them all


@dataclass(frozen=True, eq=False)
class Plan:
    candidates: Candidates
    criterion: str
    sizes: range
    contest: Contest
    listing: bool  # the search keeps every model
    best: int | None  # of what the search finds, keep this many of each size
    top: int | None  # or this many overall
    notes: tuple[str, ...]

    def new_search(self) -> TreeSearch:
        return TreeSearch(self.candidates, self.contest, self.sizes, self.listing)

    @property
    def scope(self) -> str:
        if self.top:
            return f"the best {self.top:,} overall"
        return f"the best {self.best:,} of each size" if self.best else "every model"


def plan_for(candidates: Candidates, options: RankOptions) -> Plan:
    criterion, notes = _criterion(candidates, options)
    sizes = _sizes(candidates, options)
    top = None if options.all else options.top
    best = None if options.all or top else options.best or BEST_OF_EACH_SIZE
    models = models_within(candidates, sizes) if options.all or criterion == "press" else MOST_LISTED + 1
    if options.all and models > MOST_LISTED:
        raise InputError(
            f"There are too many models to list them all: the limit is {MOST_LISTED:,}, which is 20 "
            "candidate terms.",
            "Keep the best of each size or overall, or cap the size.",
            flags=["--best", "--top", "--max-size"],
        )
    affordable = models <= MOST_LISTED and models * press_effort(candidates, sizes.stop // 2) <= PRESS_EFFORT
    listing = options.all or bool(affordable)
    if listing:
        contest = overall_contest(candidates, "sse", models + 1)
    elif criterion == "press":
        rivals = max(best or top or 0, _PRESS_RIVALS)
        contest = contest_by_size(candidates, sizes, rivals)
        notes.append(
            f"PRESS has no bound to search by, so it was compared over the {rivals:,} models of each size "
            "with the smallest SSE. A model outside them could have a smaller PRESS."
        )
    elif top:
        contest = overall_contest(candidates, criterion, top)
    else:
        contest = contest_by_size(candidates, sizes, best or 0)
    if listing and criterion == "press":
        notes.append("PRESS was compared over every model.")
    return Plan(candidates, criterion, sizes, contest, listing, best, top, tuple(notes))


def models_within(candidates: Candidates, sizes: range) -> int:
    """At least as many as the search can find."""
    counts = count_by_size(space_of(candidates.design), sizes.stop - 1 + candidates.aliased_columns)
    return sum(counts.by_size) if counts.exact else max(sum(counts.by_size), MOST_LISTED + 1)


def _criterion(candidates: Candidates, options: RankOptions) -> tuple[str, list[str]]:
    default = default_criterion(candidates.design, candidates.factor.rank)
    if options.criterion == "cp" and not candidates.variance > 0:
        reason = "Cp is undefined, since the full model leaves no error to measure"
        return default, [f"{reason}; the models are ranked by {CRITERIA[default]}."]
    return options.criterion or default, []


def _sizes(candidates: Candidates, options: RankOptions) -> range:
    forced, rank = candidates.library.forced_size, candidates.factor.rank
    if options.max_size is not None and options.max_size < forced:
        raise InputError(
            f"The largest size is {options.max_size}, but the constant and the forced terms "
            f"already take {count(forced, 'coefficient')}.",
            "Raise it, or force fewer terms.",
            flags=["--max-size"],
        )
    if rank == 0:
        raise InputError("Every term is zero in every row. Add the constant, or another term.")
    return range(max(min(forced, rank), 1), min(options.max_size or rank, rank) + 1)
