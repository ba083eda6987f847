"""Deciding whether most rows lie exactly on one fit, and whether that makes outliers of the others."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.fitting.robust.problem import reach
from analysis.fitting.robust.recording import recording_steps
from analysis.kernels.search.residuals import resolution_of
from analysis.model.design import Design
from analysis.wording import count

_INPUT_ROUNDING = 2e-14  # of a row's numbers as the user has them: files often hold 15 digits
_FIT_ROUNDING = 1e-13  # of a row's centred numbers
_SCORE_STEPS = 10  # a response that spans no more is a score
_SHORT_SCORE_STEPS = 4  # as from 1 to 5
_NEAR_STEPS = _SHORT_SCORE_STEPS + 0.5  # from the fit: no such score can be further
_NOISE_STEPS = 3.5  # about five standard deviations of any noise that rounds to zero in half the rows
_SAMPLE = 2_000


@dataclass(frozen=True, eq=False)
class ExactFit:
    on_fit: Mask  # (n,)
    tied: bool  # the fit is exact only because the response is tied or coarse
    outliers: Mask  # (n,) the rows off the fit or, if `tied`, only the gross errors among them
    note: str


def exact_fit(design: Design, columns: Ints, coefficients: Floats, coverage: int) -> ExactFit | None:
    """What it means if a high-breakdown fit has no scale; None for an ordinary fit.

    `coefficients` are those of `design.scaled.X[:, columns]`, fitted to the `coverage` nearest rows.
    """
    everywhere = np.zeros(design.X.shape[1])
    everywhere[columns] = coefficients
    residuals = design.scaled.y - design.scaled.X @ everywhere
    distances = np.abs(residuals)
    on_fit = distances <= _rounding(design, columns, coefficients)
    if on_fit.all():
        return ExactFit(on_fit, False, ~on_fit, "The fit is exact: every row lies on it, so the scale is 0.")
    if np.count_nonzero(on_fit) < coverage:
        if np.count_nonzero(design.scaled.y == 0) >= coverage:  # those rows lie on the level fit
            return exact_fit(design, columns, np.zeros(len(columns)), coverage)
        return _drawn_to_one_value(design, distances, coverage)

    share = f"{np.count_nonzero(on_fit):,} of {count(design.n, 'row')} lie exactly on one fit"
    steps = recording_steps(design)
    score = _is_score(design, steps)
    if _is_coarse(distances[~on_fit], steps[~on_fit]):
        # Zeros with a tail of counts, and scores, are not rounded noise, whose tails are short.
        noise = not score and 0.2 < np.mean(residuals[~on_fit & (distances < 1.5 * steps)] > 0) < 0.8
        step = float(np.median(steps))
        gross = (
            distances > _NOISE_STEPS * np.maximum(steps, step)
            if noise
            else _beyond_gap(distances, on_fit, step)
        )
        return _tied(on_fit, gross, f"{share}, but only because the response is recorded in coarse steps")
    if score or _is_trivial(design, columns, on_fit):
        gross = _beyond_gap(distances, on_fit, 0.0)
        return _tied(on_fit, gross, f"{share}, but only because the response repeats a few values")
    return ExactFit(on_fit, False, ~on_fit, f"{share}, so the outliers are the rows off it.")


def _rounding(design: Design, columns: Ints, coefficients: Floats) -> Floats:
    """How far rounding alone can put each row from the fit."""
    scaled = design.scaled
    sizes = np.abs(scaled.y)
    for column, coefficient in zip(columns, coefficients, strict=True):
        sizes += np.abs(coefficient * scaled.X[:, column])
    centres = np.abs(scaled.x_centre / scaled.x_scale)[columns] @ np.abs(coefficients)
    centres += abs(scaled.y_centre / scaled.y_scale)
    root_weights = 1.0 if design.weights is None else np.sqrt(design.weights)
    inherited = _INPUT_ROUNDING * centres * root_weights
    return np.asarray(inherited + _FIT_ROUNDING * sizes + resolution_of(scaled.y))


def _is_coarse(distances: Floats, steps: Floats) -> bool:
    """Rounded noise leaves many of the rows that miss the fit just one step from it."""
    return bool(np.mean(distances < 1.5 * steps) >= 0.25)


def _is_score(design: Design, steps: Floats) -> bool:
    levels = np.unique(design.y)
    if len(levels) > min(_SCORE_STEPS + 1, design.n / 3):
        return False
    unweighted = steps if design.weights is None else steps / np.sqrt(design.weights)
    return bool(np.ptp(levels) < (_SCORE_STEPS + 0.5) * np.median(unweighted) * design.scaled.y_scale)


def _is_trivial(design: Design, columns: Ints, on_fit: Mask) -> bool:
    """Whether the fit holds only one repeated response, and the few rows that any fit can reach."""
    responses = design.y[on_fit]
    levels, repeats = np.unique(responses, return_counts=True)
    others = np.flatnonzero(on_fit)[responses != levels[np.argmax(repeats)]]
    points = design.X[np.ix_(others[:: len(others) // _SAMPLE + 1], columns)]
    return len(np.unique(points, axis=0)) < len(columns)


def _drawn_to_one_value(design: Design, distances: Floats, coverage: int) -> ExactFit | None:
    """A response that is nearly half zeros collapses the scale almost as an exact fit does."""
    sample = design.y[:: design.n // _SAMPLE + 1]
    levels, repeats = np.unique(sample, return_counts=True)
    if repeats.max() < len(sample) / 4:
        return None
    at_value = design.y == levels[np.argmax(repeats)]
    nearest = distances <= reach(distances, coverage)
    if np.mean(at_value[nearest]) < 2 / 3 or at_value.all():
        return None
    if _is_coarse(distances[~at_value], recording_steps(design)[~at_value]):
        return None  # the neighbouring values keep the scale up
    note = (
        f"The response is {design.y[at_value][0]:g} in {np.count_nonzero(at_value):,} of "
        f"{count(design.n, 'row')}, which draws a robust fit to that value"
    )
    return _tied(at_value, _beyond_gap(distances, at_value, 0.0), note)


def _beyond_gap(distances: Floats, on_fit: Mask, step: float) -> Mask:
    """With no scale to judge by, a gross error is a row beyond a wide gap in the distances from the fit."""
    off = np.sort(distances[~on_fit])
    least = step or off[(len(off) - 1) // 2]
    ladder = np.append(least, off[off > least])
    # Far from the fit, a long tail leaves wide gaps of its own.
    widest = np.where(ladder[:-1] <= _SCORE_STEPS * step, 1.9, 10.0)
    gaps = np.flatnonzero(ladder[1:] > np.maximum(widest * ladder[:-1], _NEAR_STEPS * step))
    return np.asarray(~on_fit & (distances > ladder[gaps[0] if len(gaps) else -1]))


def _tied(on_fit: Mask, gross: Mask, cause: str) -> ExactFit:
    exception = f", but for {count(int(gross.sum()), 'gross error')}" if gross.any() else ""
    return ExactFit(on_fit, True, gross, f"{cause}. The other rows are not outliers and are kept{exception}.")
