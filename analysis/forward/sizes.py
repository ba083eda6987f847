"""Forward Cp across model sizes, summed up as candlesticks (Riani and Atkinson, 2010)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.forward import monitor
from analysis.forward.cp_curves import full_model_of
from analysis.forward.cp_envelopes import cp_envelope
from analysis.forward.options import ForwardOptions
from analysis.forward.plan import default_size, first_allowance, monitored_sizes, plan_size
from analysis.forward.result import Monitoring, SizeSearch
from analysis.forward.schedule import LONG
from analysis.model.design import Design, Model
from analysis.work import Work

LAST_SHARE = 0.05  # of the rows: the very end of the search, where outliers enter
BAND = (0.025, 0.975)
_MOST_SIZES, _MOST_SIZES_IF_LONG = 10, 5


@dataclass(frozen=True, eq=False)
class Candle:
    """One model's Cp over the final steps, leaving out the very last."""

    model: Model
    low: float
    high: float
    mean: float
    median: float
    final: float  # on all rows
    star_steps: Ints  # those of the very last steps, but for the end, at which Cp is outside the wick
    star_values: Floats

    @property
    def heights(self) -> tuple[float, float, float]:
        """What a plot must frame to show the wick and the circle."""
        return self.low, self.high, self.final


@dataclass(frozen=True, eq=False)
class SizeSummary:
    search: SizeSearch
    band: tuple[float, float]  # of Cp on all rows, for a correct model
    candles: tuple[Candle, ...]


def sweep(design: Design, options: ForwardOptions, seed: int, work: Work) -> Iterator[list[SizeSummary]]:
    """The sizes finished so far, the smallest first."""
    summaries: list[SizeSummary] = []
    for snapshot in monitor.monitor(design, _sweep_options(design, options, work.part()), seed, work):
        if (found := snapshot.searches[-1]).complete:
            summaries = [summarise(found, int(LAST_SHARE * design.n + 0.5)), *summaries]
            yield summaries


def estimate_seconds(design: Design, options: ForwardOptions, seed: int, work: Work) -> float:
    one_size = monitor.estimate_seconds(design, replace(options, sizes=()), seed, work)
    if one_size > 30:  # choosing the sizes would itself be slow
        return one_size
    return monitor.estimate_seconds(design, _sweep_options(design, options, work), seed, work)


def summarise(found: SizeSearch, last_steps: int) -> SizeSummary:
    n = found.design.n
    wick_end = n - min(last_steps, found.final_steps)
    in_wick = (found.m >= n - found.final_steps) & (found.m <= wick_end)
    candles = []
    for index in found.shortlist:
        cp = found.cp[index]
        wick = cp[in_wick & ~np.isnan(cp)]
        if len(wick):
            stars = (found.m > wick_end) & (found.m < n) & ((cp < wick.min()) | (cp > wick.max()))
            low, high, mean, median = (float(f(wick)) for f in (np.min, np.max, np.mean, np.median))
            model, final = found.models[index], float(cp[-1])
            candles.append(Candle(model, low, high, mean, median, final, found.m[stars], cp[stars]))
    low, high = (float(cp_envelope(q, found.m[-1:], found.size, found.full_size)[0]) for q in BAND)
    return SizeSummary(found, (low, high), tuple(candles))


def _first_look(design: Design, options: ForwardOptions, sizes: list[int], work: Work) -> ForwardOptions:
    """Options that share among these sizes the few seconds that an automatic size is given."""
    full, automatic = full_model_of(design, work), replace(options, sizes=(), max_models=None)
    plans = [plan_size(full, size, automatic) for size in sizes]
    affordable = min((plan.followed for plan in plans if plan.screened), default=None)
    most = options.max_models or (
        affordable and max(affordable // len(sizes), first_allowance(design.n, sizes[0]).least)
    )
    return replace(options, sizes=tuple(sizes), max_models=most)


def monitor_near(
    design: Design, options: ForwardOptions, size: int | None, seed: int, work: Work
) -> Iterator[Monitoring]:
    return monitor.monitor(design, around_size(design, options, size, work), seed, work)


def seconds_near(design: Design, options: ForwardOptions, size: int | None, seed: int, work: Work) -> float:
    return monitor.estimate_seconds(design, around_size(design, options, size, work), seed, work)


def around_size(design: Design, options: ForwardOptions, size: int | None, work: Work) -> ForwardOptions:
    """Where no size is given, take the nearest to `size` that has something to be compared with."""
    if options.sizes or size is None:
        return options
    return _first_look(design, options, _nearest_sizes(design, size, 1, 1, work), work)


def _sweep_options(design: Design, options: ForwardOptions, work: Work) -> ForwardOptions:
    centre = default_size(full_model_of(design, work), work)
    sizes = _nearest_sizes(design, centre, _MOST_SIZES_IF_LONG if design.n > LONG else _MOST_SIZES, 2, work)
    final_steps = ForwardOptions().final_steps if options.final_steps == "all" else options.final_steps
    return _first_look(design, replace(options, final_steps=final_steps), sizes, work)


def _nearest_sizes(design: Design, centre: int, most: int, smallest: int, work: Work) -> list[int]:
    full = full_model_of(design, work)
    possible = monitored_sizes(full)
    sizes = [size for size in possible if smallest <= size < full.size] or possible[:1]
    return sorted(sorted(sizes, key=lambda size: abs(size - centre))[:most])
