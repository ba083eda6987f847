"""The fan plot: the score test for a Box–Cox power along the forward search (Riani and Atkinson, 2000)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from analysis.arrays import Floats, Ints
from analysis.errors import InputError
from analysis.forward.options import ForwardOptions
from analysis.forward.path import SearchPath
from analysis.forward.schedule import schedule_for
from analysis.forward.search import data_of, independent_columns, refit
from analysis.kernels.search.residuals import resolution_of
from analysis.model.design import Design, Model
from analysis.model.scaling import scale_design
from analysis.wording import count, rows_phrase
from analysis.work import Work

POWERS = (-1.0, -0.5, 0.0, 0.5, 1.0)
BAND = float(ndtri(0.995))
_LEAST_SHARE = 0.5
_NEAR_BEST = 0.9
_LARGEST_EXPONENT = 300.0  # e to this power can still be squared


@dataclass(frozen=True, eq=False)
class Fan:
    powers: tuple[float, ...]  # 0 stands for the logarithm
    m: Ints  # (steps,)
    scores: Floats  # (powers, steps) positive where the subset wants a larger power; NaN where undefined
    paths: tuple[SearchPath, ...]  # by power
    accepted: tuple[float, ...]  # the best first
    notes: tuple[str, ...]
    band: float = BAND  # 99%, on either side of zero

    @property
    def best_power(self) -> float | None:
        """1 if the response will do as it is. None if no power is accepted."""
        return 1.0 if 1.0 in self.accepted else next(iter(self.accepted), None)


def fan(
    design: Design,
    model: Model,
    seed: int,
    work: Work,
    powers: Sequence[float] = POWERS,
    starts: dict[float, Ints] | None = None,
) -> Fan:
    """Each power has a search of its own. `starts` replaces their robust starts by given positions."""
    logs = _relative_logs(design, powers)
    X, notes = _with_constant(design, model, work)
    size = len(X)
    if design.n < size + 2:
        raise InputError(
            f"Too few rows: testing a power with {count(size, 'coefficient')} takes {size + 2:,}, "
            f"and there are {design.n:,}."
        )
    schedule = schedule_for(design.n, size, ForwardOptions())
    m, root_weights = (
        schedule.m,
        1.0 if design.weights is None else np.sqrt(design.weights / design.weights.max()),
    )
    shared, threads_each = schedule.sharing(len(powers), work)

    def score(power: float) -> tuple[Floats, SearchPath]:
        # The constructed variable is u − z·log G, for the subset's geometric mean G, times a constant.
        z = np.expm1(power * logs) / power if power else logs
        u = (np.exp(power * logs) * logs - z) / power if power else logs**2 / 2
        z, u = z * root_weights, u * root_weights
        resolution, start = resolution_of(z), (starts or {}).get(power)
        found = schedule.search(np.vstack([X, z]), seed, resolution, work.part(threads_each), start)
        both = refit(np.vstack([X, u, z]), found, resolution, work)
        cross = both.last_squares * both.last_slope - found.path.sums(logs, m) / m * found.rss
        spread = np.sqrt(both.last_squares) * np.sqrt(both.rss)
        return -cross * np.sqrt(m - size - 1) / np.where(spread > 0, spread, np.nan), found.path

    scores, paths = np.empty((len(powers), len(m))), list[SearchPath]()
    for index, (values, path) in enumerate(shared.map(score, powers)):
        scores[index] = values
        paths.append(path)
        work.report(index + 1, len(powers))
    accepted = _accepted(scores[:, m >= schedule.coverage])
    return Fan(tuple(powers), m, scores, tuple(paths), tuple(powers[i] for i in accepted), notes)


def estimate_seconds(design: Design, model: Model, work: Work) -> float:
    size = min(len(design.columns_of(model)), design.n)
    return len(POWERS) * schedule_for(design.n, size, ForwardOptions()).seconds(size + 1) / work.threads


def _relative_logs(design: Design, powers: Sequence[float]) -> Floats:
    """log(y/median), which frees the powers from the response's units."""
    if len(rows := design.rows[design.y <= 0]):
        raise InputError(
            f"Powers need a positive response, and “{design.response}” is zero or negative in "
            f"{rows_phrase(rows)}.",
            "Add a constant to it, or exclude those rows.",
            column=design.response,
            rows=rows,
        )
    logs = np.log(design.y)
    logs -= np.median(logs)
    if np.abs(logs).max() * max(map(abs, powers)) > _LARGEST_EXPONENT:
        raise InputError(f"“{design.response}” spans too wide a range for these powers. Use its logarithm.")
    return logs


def _with_constant(design: Design, model: Model, work: Work) -> tuple[Floats, tuple[str, ...]]:
    """The model's independent columns, one to a line. Without a constant the test would depend on units."""
    scaled, columns = design.scaled, design.columns_of(model)
    columns = independent_columns(scaled, columns, work)
    if design.intercept:
        return data_of(scaled, columns)[:-1], ()
    X = np.column_stack([np.ones(design.n), design.X[:, columns]])
    scaled = scale_design(X, design.y, design.weights, intercept=True)
    kept = independent_columns(scaled, np.arange(X.shape[1]), work)
    added = ("The test of a power needs a constant, so one was added to the model.",)
    return data_of(scaled, kept)[:-1], added * (len(kept) > len(columns))


def _accepted(scores: Floats) -> list[int]:
    """Outliers enter last and can push any power out of the band, so the share of steps inside decides."""
    sizes = np.abs(scores)
    defined = np.maximum((~np.isnan(sizes)).sum(axis=1), 1)
    shares = (sizes <= BAND).sum(axis=1) / defined
    order = np.lexsort((np.nansum(sizes, axis=1) / defined, -shares))
    accepted: list[int] = order[shares[order] >= max(_LEAST_SHARE, _NEAR_BEST * shares.max())].tolist()
    return accepted
