"""Any robust method, from a design to a result in the user's units."""

import math
from dataclasses import replace

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.fitting.robust import reweighting
from analysis.fitting.robust.estimate import Estimate, Stage
from analysis.fitting.robust.exact import ExactFit, exact_fit
from analysis.fitting.robust.high_breakdown import coverage_for, least_trimmed_squares, s_estimate, s_level
from analysis.fitting.robust.lms import least_median_of_squares
from analysis.fitting.robust.normal import biweight_efficiency, trimming_efficiency
from analysis.fitting.robust.options import RobustSettings
from analysis.fitting.robust.problem import RobustProblem, problem_from
from analysis.fitting.robust.recording import recording_steps
from analysis.fitting.robust.refit import Screening, screen
from analysis.fitting.robust.result import Iteration, RobustFit
from analysis.fitting.robust.reweighting import COLLAPSED, MM_TUNING
from analysis.fitting.robust.search import batch_rows
from analysis.kernels.concentration import S_TUNING
from analysis.model.design import Design, Model
from analysis.wording import count
from analysis.work import Work

_HIGH_BREAKDOWN = ("lms", "lts", "s", "mm")
_NO_SCALE = 1e-9  # beside a typical response of 1


def robust_fit(
    design: Design, model: Model, method: str, settings: RobustSettings, seed: int, work: Work
) -> RobustFit:
    """`method` is a key of `ROBUST_METHODS`."""
    columns = design.columns_of(model)
    problem = problem_from([design.scaled.X[:, column] for column in columns], design.scaled.y, work)
    coverage, resistant = _coverage(problem, method, settings), method in _HIGH_BREAKDOWN
    reweighted = method in ("lms", "lts") and settings.reweight

    def exactness(estimate: Estimate, rows: int) -> ExactFit | None:
        return exact_fit(design, columns, problem.given_coefficients(estimate.fit), rows)

    def result(estimate: Estimate, outliers: Mask) -> RobustFit:
        return _in_user_units(design, columns, problem, method, raw, estimate, outliers, work)

    if has_room := (coverage if resistant else problem.p) < problem.n:
        raw = _first_estimate(problem, method, coverage, settings, seed, work)
    else:
        raw = _plain(problem, work)
    if problem.p < problem.n and (resistant or raw.scale < _NO_SCALE) and (exact := exactness(raw, coverage)):
        return result(_without_scale(problem, raw, exact, work), exact.outliers)
    if not has_room or raw.scale < 10 * COLLAPSED:
        return result(_plain(problem, work), np.zeros(problem.n, dtype=bool))

    estimate = reweighting.mm(problem, raw, work) if method == "mm" else raw
    screening = screen(problem, estimate.fit, recording_steps(design) / problem.y_unit, work)
    if reweighted:
        estimate = replace(screening.estimate, stages=raw.stages + screening.estimate.stages)
    elif method in ("lts", "s", "mm"):
        normal = _normal_spread(method, estimate, screening, coverage / problem.n)
        estimate = replace(estimate, spread=float(np.fmax(estimate.spread, normal)))
    if exact := exactness(screening.estimate, problem.half):  # found only once the far rows were set aside
        noted = replace(estimate, notes=(*estimate.notes, exact.note))
        return result(_without_scale(problem, raw, exact, work) if reweighted else noted, exact.outliers)
    return result(estimate, screening.outliers)


def estimate_seconds(design: Design, model: Model, method: str, settings: RobustSettings) -> float:
    """Roughly, on one core."""
    n, p = design.n, min(len(design.columns_of(model)), design.n)

    def refits(rows: int, number: float) -> float:
        return number * rows * (8 + p + p * p / 12) * 1e-9

    passes = {"trim": settings.rounds, "exp": settings.rounds, "lms": 10, "lts": 80, "s": 30, "mm": 40}
    seconds = refits(n, 15 + passes.get(method, 20))
    if method == "lms":
        return seconds + settings.subsets * p * (n + p * p) * 1e-10 + refits(min(n, batch_rows(p)), 500)
    if method in _HIGH_BREAKDOWN:
        return seconds + refits(min(n, batch_rows(p)), 4 * settings.subsets + 1_000)
    return seconds


def _coverage(problem: RobustProblem, method: str, settings: RobustSettings) -> int:
    """How many rows must lie on one fit for the method's scale to be zero."""
    if method in ("s", "mm") and problem.half < problem.n:
        return problem.n + 1 - math.ceil(s_level(problem))
    return coverage_for(problem, settings.kept_share) if method in ("lms", "lts") else problem.half


def _first_estimate(
    problem: RobustProblem, method: str, coverage: int, settings: RobustSettings, seed: int, work: Work
) -> Estimate:
    match method:
        case "trim":
            return reweighting.trimmed(problem, settings.trimmed_share, settings.rounds, work)
        case "exp":
            return reweighting.exponential(problem, settings.rounds, work)
        case "huber":
            return reweighting.huber(problem, work)
        case "bisquare":
            return reweighting.bisquare(problem, work)
        case "lms":
            return least_median_of_squares(problem, coverage, settings.subsets, seed, work)
        case "lts":
            return least_trimmed_squares(problem, coverage, settings.subsets, seed, work)
        case "s" | "mm":
            return s_estimate(problem, settings.subsets, seed, work)
    raise ValueError(method)


def _normal_spread(method: str, estimate: Estimate, screening: Screening, covered: float) -> float:
    """For normal errors in the rows kept. In a small table, the fit's own residuals would understate it."""
    sigma = max(screening.estimate.scale, COLLAPSED)
    if method == "lts":
        efficiency = trimming_efficiency(min(covered / screening.kept_share, 1))
    elif method == "s":
        efficiency = biweight_efficiency(S_TUNING * max(estimate.scale / sigma, 1))
    else:
        efficiency = biweight_efficiency(max(MM_TUNING * estimate.scale / sigma, S_TUNING))
    return sigma / math.sqrt(efficiency * screening.kept_share)


def _plain(problem: RobustProblem, work: Work) -> Estimate:
    size = f"{count(problem.n, 'row')} for {count(problem.p, 'coefficient')}"
    note = f"With {size}, the method can leave no row out, so this is least squares."
    return _least_squares(problem, np.ones(problem.n, dtype=bool), (), note, work)


def _least_squares(
    problem: RobustProblem, kept: Mask, earlier: tuple[Stage, ...], note: str, work: Work
) -> Estimate:
    weights = kept.astype(float)
    fit = problem.least_squares(weights, work)
    df = np.count_nonzero(kept) - problem.p
    scale = float(np.linalg.norm(problem.residuals(fit)[kept])) / math.sqrt(df) if df > 0 else 0.0
    stage = Stage("Least squares" if kept.all() else "Least squares without the outliers", fit, weights.copy)
    return Estimate((*earlier, stage), scale, scale if df > 0 else np.nan, weights, notes=(note,))


def _without_scale(problem: RobustProblem, raw: Estimate, exact: ExactFit, work: Work) -> Estimate:
    note = f"{exact.note} The fit is least squares on the rows kept." if exact.tied else exact.note
    estimate = _least_squares(problem, ~exact.outliers, raw.stages, note, work)
    return estimate if exact.tied else replace(estimate, scale=0.0, spread=0.0)


def _in_user_units(
    design: Design,
    columns: Ints,
    problem: RobustProblem,
    method: str,
    raw: Estimate,
    estimate: Estimate,
    outliers: Mask,
    work: Work,
) -> RobustFit:
    scaled = design.scaled
    unit = problem.y_unit * scaled.y_scale

    def coefficients(fit: Floats) -> Floats:
        return scaled.coefficients(columns, problem.given_coefficients(fit))

    root = problem.inverse_root(estimate.information, work)
    spread = estimate.spread if root.any(axis=1).all() else np.nan
    root = replace(scaled, y_centre=0.0).coefficients(columns, problem.given_coefficients(root))
    residuals = problem.residuals(estimate.fit) * unit
    return RobustFit(
        coefficients=coefficients(estimate.fit),
        covariance_root=spread * root,
        raw_coefficients=coefficients(raw.fit),
        residuals=residuals if design.weights is None else residuals / np.sqrt(design.weights),
        scale=estimate.scale * unit,
        weights=estimate.stages[-1].weights(),
        outliers=np.unique(design.rows[outliers]),
        objective=raw.objective * scaled.y_scale ** (2 if method in ("lms", "lts") else 1),
        iterations=tuple(Iteration(s.label, coefficients(s.fit), s.weights) for s in estimate.stages),
        aliased=tuple(np.setdiff1d(np.arange(len(columns)), problem.independent).tolist()),
        residual_df=max(int(np.count_nonzero(~outliers)) - problem.p, 0),
        notes=estimate.notes,
    )
