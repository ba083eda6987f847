"""How much the shortlist owes to the random starts."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from analysis.forward.monitor import monitor
from analysis.forward.options import ForwardOptions
from analysis.forward.sizes import around_size, seconds_near
from analysis.model.design import Design, Model
from analysis.sheet import Field, Sheet
from analysis.wording import count
from analysis.work import Work

SEEDS = 10


@dataclass(frozen=True, eq=False)
class Stability:
    design: Design
    shortlists: dict[int, tuple[Model, ...]]  # by seed

    @property
    def times_listed(self) -> dict[Model, int]:
        """The most often listed first."""
        return dict(Counter(model for listed in self.shortlists.values() for model in listed).most_common())

    @property
    def summary(self) -> str:
        seeds, times = len(self.shortlists), list(self.times_listed.values())
        different = len({frozenset(shortlist) for shortlist in self.shortlists.values()})
        if different == 1:
            return f"The shortlist is the same under {count(seeds, 'seed')}: the random starts do not matter."
        return (
            f"{seeds} seeds give {different} different shortlists. {times.count(seeds)} of the "
            f"{count(len(times), 'model')} are on all of them; the others owe their place partly to chance."
        )

    def sheet(self) -> Sheet:
        times, lists = self.times_listed, {seed: set(listed) for seed, listed in self.shortlists.items()}
        fields = [
            Field("Terms", [self.design.label(model) for model in times]),
            Field("Size", [len(self.design.columns_of(model)) for model in times]),
            Field("Shortlisted", list(times.values()), f"Under how many of the {len(lists)} seeds."),
        ]
        marks = ["".join("●" if model in listed else "○" for listed in lists.values()) for model in times]
        return Sheet("Stability", [*fields, Field("By seed", marks, f"Seeds {min(lists)} to {max(lists)}.")])


def stability(
    design: Design, options: ForwardOptions, size: int | None, seed: int, work: Work
) -> Iterator[Stability]:
    """Repeat the search under this seed and the nine that follow it."""
    options = around_size(design, options, size, work)
    shortlists: dict[int, tuple[Model, ...]] = {}
    for each in range(seed, seed + SEEDS):
        part = work.part()
        for snapshot in monitor(design, options, each, part):  # noqa: B007
            work.report(len(shortlists) + part.fraction, SEEDS)
        shortlists[each] = tuple(found.models[i] for found in snapshot.searches for i in found.shortlist)
        yield Stability(design, dict(shortlists))


def estimate_seconds(
    design: Design, options: ForwardOptions, size: int | None, seed: int, work: Work
) -> float:
    return SEEDS * seconds_near(design, options, size, seed, work)
