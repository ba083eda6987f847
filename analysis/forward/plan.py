"""Which sizes `monitor` searches and how many models of each, checked before any search begins."""

from dataclasses import dataclass

from analysis.errors import InputError
from analysis.forward.cp_curves import FullModel
from analysis.forward.options import ForwardOptions
from analysis.forward.schedule import LONG, Schedule, check_options, schedule_for
from analysis.model.design import Design, once_per_design
from analysis.selection.options import RankOptions
from analysis.selection.ranking import rank
from analysis.selection.space import count_models, possible_sizes
from analysis.wording import count, listing
from analysis.work import Work, final

MOST_BYTES = 4_000_000_000
_SCREENING = 3.0  # seconds of effort for ranking all the sizes; the best found by then must do
_BOUND = 1.0  # seconds of effort for finding the best size


@dataclass(frozen=True)
class _Allowance:
    """For one size. Seconds are reckoned, not measured, so any computer follows the same models."""

    seconds: float
    models: int
    bytes: int = 400_000_000
    least: int = 10


_FIRST_LOOK = _Allowance(seconds=3, models=2_000)
_FIRST_LOOK_IF_DEAR = _Allowance(seconds=1, models=2_000, least=4)
_LARGE = 100  # coefficients
_SIZE_GIVEN = _Allowance(seconds=60, models=50_000)


@dataclass(frozen=True)
class SizePlan:
    schedule: Schedule
    available: int  # models of this size
    followed: int  # at most
    seconds: float  # for each, on one core
    screening: float  # seconds of effort for each ranking that chooses them

    @property
    def screened(self) -> bool:
        return self.followed < self.available


def monitored_sizes(full: FullModel) -> list[int]:
    design = full.design
    if design.n <= full.size:
        columns = design.X.shape[1]
        raise InputError(
            f"Too few rows: Cp compares each model with the full one, which needs at least {columns + 1:,} "
            f"rows for its {count(columns, 'coefficient')}, not {design.n:,}. Use fewer terms."
        )
    sizes = [size for size in possible_sizes(design) if size <= full.size]
    if not sizes:
        raise InputError("The terms that every model must have are zero or dependent. Change them.")
    return sizes


def default_size(full: FullModel, work: Work) -> int:
    """That of the best model on all rows, but short of the full model, whose Cp never moves."""
    sizes = monitored_sizes(full)
    best = _best_size(full.design, work)
    return max((size for size in sizes if size <= min(best, full.size - 1)), default=sizes[0])


@once_per_design
def _best_size(design: Design, work: Work) -> int:
    rankings = rank(design, RankOptions(top=1), work.part(), seconds=_BOUND, press=False)
    return len(design.columns_of(final(rankings).best))


def plan_sizes(full: FullModel, options: ForwardOptions, work: Work) -> list[SizePlan]:
    """The largest first."""
    possible = monitored_sizes(full)
    for size in options.sizes:
        if size not in possible:
            raise InputError(
                f"No model has size {size}.",
                "A size counts the coefficients, with the constant, "
                f"forced terms and each column of a category; here it can be {_choices(possible)}.",
                flags=["--size"],
            )
    sizes = sorted(set(options.sizes), reverse=True) or [default_size(full, work)]
    plans = [plan_size(full, size, options) for size in sizes]
    needed = sum(plan.followed * _bytes_per_model(plan.schedule) for plan in plans)
    if needed > MOST_BYTES:
        raise InputError(
            f"Following {count(sum(plan.followed for plan in plans), 'model')} through {full.design.n:,} "
            f"rows needs about {needed / 1e9:,.0f} GB of memory; the limit is {MOST_BYTES / 1e9:.0f} GB.",
            "Follow fewer models or fewer sizes.",
            flags=["--max-models"],
        )
    return plans


def first_allowance(n: int, size: int) -> _Allowance:
    return _FIRST_LOOK_IF_DEAR if n > LONG or size > _LARGE else _FIRST_LOOK


def plan_size(full: FullModel, size: int, options: ForwardOptions) -> SizePlan:
    n = full.design.n
    check_options(n, size, options)
    schedule, available = schedule_for(n, size, options), count_models(full.design, size)
    # A more thorough start takes longer, and is no reason to follow fewer models.
    usual_seconds = schedule_for(n, size, ForwardOptions()).seconds(full.size)
    allowed = _SIZE_GIVEN if options.sizes else first_allowance(n, size)
    affordable = min(
        int(allowed.seconds / usual_seconds), allowed.bytes // _bytes_per_model(schedule), allowed.models
    )
    most = options.max_models or max(affordable, allowed.least)
    screening = _SCREENING / max(len(set(options.sizes)), 1)
    return SizePlan(schedule, available, min(available, most), schedule.seconds(full.size), screening)


def _bytes_per_model(schedule: Schedule) -> int:
    return 16 * (schedule.n + 1 - schedule.first_step) + 12 * schedule.n + 700


def _choices(sizes: list[int]) -> str:
    if len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1:
        return f"from {sizes[0]} to {sizes[-1]}"
    return listing(map(str, sizes), 20, "or")
