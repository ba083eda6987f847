"""Whether intervals hold after the selection and under serial dependence, and `validate` on real tables.

python -m tests.benchmarks.honesty [--runs N] [--seed N]
"""

import argparse
import itertools
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter
from scipy.stats import t as student

from analysis.commands.printing import text_table
from analysis.curves.fit import fit_curve
from analysis.curves.named import CURVES
from analysis.curves.setup import set_up_on
from analysis.fitting.inference import coefficient_tests
from analysis.fitting.options import FitOptions
from analysis.fitting.prediction import estimates_at, predict
from analysis.model.spec import ModelSpec, with_defaults
from analysis.recommendation.recommend import recommend
from analysis.selection.options import RankOptions
from analysis.sheet import Field, Sheet
from analysis.validation.held_out import cross_validated
from analysis.validation.procedure import Procedure
from analysis.work import Work, final
from tests.analysis.curves.laws import law
from tests.benchmarks import real_tables
from tests.benchmarks.simulation import predictors
from tests.building import columns_of, project_of, table_of

ROWS = 100
EFFECTS = np.array([1.0, 0, 0.25, 0, 0.8, 0, 0.2, 0, 0.15, 0])
STRONG = 0.5
STEPS = 120
CURVE_CASES = ((15, 0.05, 0.0), (40, 0.03, 0.0), (200, 0.1, 0.0), (60, 0.05, 0.7))


class Held(NamedTuple):
    strong: bool
    covers: bool
    ordinary_covers: bool
    width: float  # over the ordinary one


def recommended(columns, form="auto"):
    project = project_of(columns, form=form)
    return final(recommend(project.table, project.model, RankOptions(), Work(1)))


def chosen_intervals(rng, form, curved=False):
    """The target is the coefficient in the projection of the true mean on the chosen terms."""
    X = predictors(rng, ROWS, len(EFFECTS))
    mean = X @ EFFECTS + curved * 0.5 * X[:, 4] ** 2
    y = mean + rng.normal(size=ROWS)
    if curved:
        X[:, 0], y, mean = np.exp(X[:, 0]), np.exp(y / 2), mean / 2
    fit = recommended(columns_of(X, y), form).fit
    design, tests = fit.design, coefficient_tests(fit)
    if curved != design.response.startswith("log") or design.response.startswith(("sqrt", "1/")):
        return None  # the mean on another scale is not known
    whiten = fit.ordinary.whitened
    target = np.linalg.lstsq(whiten(fit.ordinary.X), whiten(mean[design.rows - 1]))[0]
    reach = student.ppf(0.975, fit.residual_df) * fit.standard_errors
    strong = {f"x{j + 1}" for j in np.flatnonzero(EFFECTS > STRONG)}
    return [
        Held(
            strong.issuperset(design.terms[term].variables),
            tests.lower[j] <= target[j] <= tests.upper[j],
            abs(fit.coefficients[j] - target[j]) <= reach[j],
            (tests.upper[j] - tests.lower[j]) / (2 * reach[j]),
        )
        for j, term in enumerate(fit.model, 1)
    ]


def coverage(runs, seed, form, curved=False):
    rng = np.random.default_rng(seed)
    tables = [chosen_intervals(rng, form, curved) for _ in range(runs)]
    strong, covers, ordinary, width = np.array([each for table in tables for each in table or ()]).T
    return {
        "All terms": covers.mean(),
        "Not strong": covers[strong == 0].mean(),
        "Ordinary: all": ordinary.mean(),
        "Ordinary: not strong": ordinary[strong == 0].mean(),
        "Width, strong": width[strong == 1].mean(),
        "Other scale": tables.count(None) / runs,
    }


def autoregression(rng, correlation, steps=STEPS):
    shocks = rng.normal(size=steps)
    shocks[0] /= np.sqrt(1 - correlation**2) or 1.0
    return lfilter([1.0], [1.0, -correlation], shocks)


def walks_without_a_term(runs, seed, clock=False):
    rng = np.random.default_rng(seed)
    year = {"year": 1900 + np.arange(STEPS)} if clock else {}
    tables = (year | {name: 50 + autoregression(rng, 1.0) for name in "xy"} for _ in range(runs))
    return np.mean([not recommended(table).model for table in tables])


def effect_under_autoregression(runs, seed, correlation=0.8, effect=0.5):
    """How often it is found, and how often its interval then holds it. Two more columns are idle."""
    rng, held = np.random.default_rng(seed), []
    for _ in range(runs):
        X = np.column_stack([autoregression(rng, correlation) for _ in range(3)])
        fit = recommended(columns_of(X, effect * X[:, 0] + autoregression(rng, correlation))).fit
        if "x1" in fit.names:
            tests, j = coefficient_tests(fit), fit.names.index("x1")
            held.append(tests.lower[j] <= effect <= tests.upper[j])
    return len(held) / runs, np.mean(held)


def trend_held(runs, seed, steps, correlation):
    """Of the tables whose answer is the true one, a line in the year. It rises by six standard deviations."""
    rng, years, held = np.random.default_rng(seed), np.arange(steps), []
    for _ in range(runs):
        errors = autoregression(rng, correlation, steps) * np.sqrt(1 - correlation**2)
        fit = recommended({"year": 1900 + years, "y": 50 + 6 * years / steps + errors}).fit
        if (fit.design.response, *fit.names[1:]) == ("y", "year"):
            tests = coefficient_tests(fit)
            held.append(tests.lower[1] <= 6 / steps <= tests.upper[1])
    return np.mean(held)


def short_walks_with_a_curve(runs, seed, steps=30):
    rng, year = np.random.default_rng(seed), 1900 + np.arange(steps)
    tables = ({"year": year, "y": 50 + autoregression(rng, 1.0, steps)} for _ in range(runs))
    return np.mean([bool(recommended(table).curve) for table in tables])


class CurveHeld(NamedTuple):
    """Shares held by the 95% intervals of one recommended curve."""

    values: float  # of the true curve, over the range of x
    beyond: float  # of it, a quarter of that range further on
    new_rows: float
    parameters: float  # NaN unless the true law is the one named


def curve_intervals(runs, seed, rows, noise, correlation=0.0):
    """Of each named law in turn: the shares held, and those held by the same curve's ordinary intervals."""
    rng, x, held = np.random.default_rng(seed), np.linspace(0.25, 10, rows), []
    far = x[-1:] + np.ptp(x) / 4
    for curve in itertools.islice(itertools.cycle(CURVES), runs):
        true = {
            name: each.typical * np.exp(rng.uniform(-0.25, 0.25)) for name, each in curve.meanings.items()
        }
        mean = law(curve, x, **true)
        errors = (
            autoregression(rng, correlation, rows + 1) * np.sqrt(1 - correlation**2) * noise * np.ptp(mean)
        )
        name = "time" if correlation else "x"
        if not (found := recommended({name: x, "y": mean + errors[:-1]}).curve):
            continue
        # Of a series, the new row is the next one.
        later = np.array([2 * x[-1] - x[-2]]) if correlation else x
        new = law(curve, later, **true)
        new = new + (errors[-1] if correlation else rng.normal(0, noise * np.ptp(mean), rows))
        plain = fit_curve(
            set_up_on(_unselected(found.fit), found.fit.setup.spec, found.options), FitOptions(), 0, Work(1)
        )
        held.append([])
        for fit in (found.fit, plain):
            values = list(map(true.get, fit.names)) if found.options.name == curve.name else None
            held[-1].append(
                CurveHeld(
                    _inside(mean, estimates_at(fit, table_of({name: x})).confidence),
                    _inside(law(curve, far, **true), estimates_at(fit, table_of({name: far})).confidence),
                    _inside(new, predict(fit, table_of({name: later})).estimates.prediction),
                    _inside(np.array(values), fit.limits) if values else np.nan,
                )
            )
    return [CurveHeld(*each) for each in np.nanmean(held, axis=0)]


def _unselected(fit):
    design = fit.setup.design
    return replace(design, choice=None, errors=replace(design.errors, serial=None))


def _inside(values, limits):
    return np.mean((limits[0] <= values) & (values <= limits[1]))


def false_alarms(runs, seed, order):
    """Independent rows, with a wiggle that no shape quite follows."""
    rng, alarms = np.random.default_rng(seed), 0
    for _ in range(runs):
        X = predictors(rng, STEPS, 3)
        y = X[:, 0] + np.sin(4 * X[:, 0]) + 0.5 * X[:, 1] + 0.5 * rng.normal(size=STEPS)
        rows = np.argsort({"response": y, "column": X[:, 0], "none": np.arange(STEPS)}[order])
        alarms += recommended(columns_of(X[rows], y[rows])).errors.serial is not None
    return alarms / runs


def agreement_on_real_tables():
    """Each table's miss by `validate`, over its miss in the benchmark of real tables, whose folds differ."""
    ratios = []
    for name, (table, peers) in real_tables.reference_tables().items():
        spec = with_defaults(ModelSpec(table.columns[-1].name, form="auto"), table)
        held = cross_validated(Procedure(table, spec, RankOptions(), real_tables.answer(table), 1), Work(1))
        ratios.append(
            held.misses[0].mae / (real_tables.judge(name, table, peers).to_gam[0] * peers["gam"]["mae"])
        )
    low, high = np.quantile(ratios, [0.1, 0.9])
    return (
        f"On {len(ratios)} real tables, validate's miss is {np.exp(np.mean(np.log(ratios))):.3f} "
        f"of the benchmark's; "
        f"{low:.2f} to {high:.2f} in four fifths of them, and {min(ratios):.2f} to {max(ratios):.2f} in all."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--seed", type=int, default=2)
    runs, seed = vars(parser.parse_args()).values()
    cases = {"Given form": ("given",), "Found form": ("auto",), "Found form, curved": ("auto", True)}
    lines = [coverage(runs, seed, *case) for case in cases.values()]
    fields = [Field(name, [line[name] for line in lines], digits=3) for name in lines[0]]
    print(text_table(Sheet("", [Field("95% intervals of chosen terms", list(cases)), *fields])), flush=True)
    found, held = effect_under_autoregression(runs, seed)
    shares = {
        "Two random walks get no term": walks_without_a_term(runs, seed),
        "The same, with the year as a candidate": walks_without_a_term(runs, seed, clock=True),
        "A walk of 30 years gets a named curve": short_walks_with_a_curve(runs, seed),
        "An effect under AR(1) errors is found": found,
        "Its interval holds it": held,
    }
    for steps, correlation in ((30, 0.5), (60, 0.7), (120, 0.95)):
        shares[f"A trend is held: {steps} rows, AR(1) of {correlation}"] = trend_held(
            runs, seed, steps, correlation
        )
    for order in ("none", "response", "column"):
        shares[f"False alarms, sorted by {order}"] = false_alarms(runs, seed, order)
    print()
    print(
        text_table(
            Sheet("", [Field("Rows in order", list(shares)), Field("Share", [*shares.values()], "", 3)])
        )
    )
    for case in CURVE_CASES:
        ours, plain = curve_intervals(runs, seed, *case)
        shares = ", ".join(
            f"{name} {a:.3f} ({b:.3f})" for name, a, b in zip(ours._fields, ours, plain, strict=True)
        )
        print(f"Curves, with rows, noise and correlation of {case}: {shares}", flush=True)
    if real_tables.REFERENCE.exists():
        print(f"\n{agreement_on_real_tables()}")


if __name__ == "__main__":
    main()
