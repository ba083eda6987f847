"""How often the recommendation is right, and how often the outlier test is wrong.

python -m tests.benchmarks.simulation [--runs N] [--seed N]
"""

import argparse
from functools import partial

import numpy as np

from analysis.commands.printing import text_table
from analysis.outliers.outlier_test import find_outliers
from analysis.recommendation.recommend import recommend
from analysis.selection.options import RankOptions
from analysis.selection.ranking import rank
from analysis.sheet import Field, Sheet
from analysis.work import Work, final
from tests.building import columns_of, design_of

ROWS = 200
EFFECTS = np.array([1.0, 0, 0, 0.7, 0, 0.5, 0, 0])
TRUE_MODEL = tuple(np.flatnonzero(EFFECTS).tolist())
SHARES = (0.05, 0.1, 0.2)
LEAST_RATIO = 0.97
MOST_FALSE_ALARMS = 0.03
GROSS = 10  # in standard deviations of the noise, or in whole steps of a rounded response


def predictors(rng, n, count):
    """Neighbouring columns have a correlation of 0.5."""
    lags = np.abs(np.subtract.outer(np.arange(count), np.arange(count)))
    return rng.normal(size=(n, count)) @ np.linalg.cholesky(0.5**lags).T


def shifted(X, y, by):
    y += by


def bad_leverage(X, y):
    X += 5


def faking(X, y):
    X[:, 1] += 4
    y += 8


def hiding(X, y):
    """Far out in the weakest true term, with a response that goes against it."""
    X[:, 5] += 5
    y -= 4


SPOILERS = {
    "shifted by 6 sd": partial(shifted, by=6),
    "shifted by 10 sd": partial(shifted, by=10),
    "bad leverage": bad_leverage,
    "faking a term": faking,
    "hiding a term": hiding,
}
CASES = {"clean": (bad_leverage, 0)} | {
    f"{share:.0%} {name}": (spoil, share) for name, spoil in SPOILERS.items() for share in SHARES
}
# These shifted rows mingle with the clean ones, so no method could tell them all apart.
OVERLAPPING = {f"20% shifted by {by} sd": (partial(shifted, by=by), 0.2) for by in (3, 4, 5)}

# name: rows, coefficients, the size of each effect, the sd of the noise, whether the response is rounded
TABLES = {
    "n = 200, P = 9": (200, 9, 1.0, 1.0, False),
    "n = 21, P = 4": (21, 4, 1.0, 1.0, False),
    "n = 47, P = 16": (47, 16, 1.0, 1.0, False),
    "n = 100, P = 20": (100, 20, 1.0, 1.0, False),
    "n = 400, P = 30": (400, 30, 1.0, 1.0, False),
    "n = 2,000, P = 5": (2000, 5, 1.0, 1.0, False),
    "rounded, weak signal, sd 0.5": (200, 4, 0.1, 0.5, True),
    "rounded, weak signal, sd 1": (200, 4, 0.1, 1.0, True),
    "rounded, strong signal, sd 0.5": (200, 4, 1.0, 0.5, True),
}


def choices(rng, spoil, share, work):
    """Whether the true model is chosen by ForwardFit, by BIC told the bad rows, and by BIC on all rows."""
    X = predictors(rng, ROWS, len(EFFECTS))
    y = X @ EFFECTS + rng.normal(size=ROWS)
    bad = round(share * ROWS)
    spoil(X[:bad], y[:bad])
    design = design_of(columns_of(X, y))
    ours = recommend(design, RankOptions(), 1, work)
    told = final(rank(design.keeping(design.rows > bad), RankOptions("bic", top=1), work)).best
    return [model == TRUE_MODEL for model in (ours.model, told, ours.all_rows_model)]


def flags(rng, table, share, work):
    """Whether any row is flagged, the share of the gross errors that are, and how many good rows are."""
    n, p, effect, sd, rounded = table
    X = predictors(rng, n, p - 1)
    y = effect * X[:, :3].sum(axis=1) + sd * rng.normal(size=n) + rng.uniform()
    bad = int(np.ceil(share * n))
    y[:bad] += GROSS * rng.choice([-1, 1], bad)
    design = design_of(columns_of(X, np.round(y) if rounded else y))
    flagged = find_outliers(design, design.full_model, 1, work).flagged
    return flagged.any(), flagged[:bad].sum() / max(bad, 1), flagged[bad:].sum()


def selection_table(cases, title, rng, runs, work):
    rates = [np.mean([choices(rng, *case, work) for _ in range(runs)], axis=0) for case in cases.values()]
    ours, told, classical = 100 * np.transpose(rates)
    fields = [
        Field("Data", list(cases)),
        Field("ForwardFit %", ours, digits=3),
        Field("BIC told the bad rows %", told, digits=3),
        Field("Ratio", ours / told, digits=3),
        Field("Classical BIC %", classical, digits=3),
    ]
    return Sheet(title, fields), bool(np.all(ours >= LEAST_RATIO * told))


def outlier_table(rng, runs, work):
    def means(share, repeats):
        each = ([flags(rng, table, share, work) for _ in range(repeats)] for table in TABLES.values())
        return np.array([np.mean(results, axis=0) for results in each]).T

    alarms = means(0, runs)[0]
    fields = [Field("Data", list(TABLES)), Field("Clean tables flagged %", 100 * alarms, digits=2)]
    for share in (0.02, 0.1):
        _, found, wrongly = means(share, max(runs // 5, 1))
        fields += [
            Field(f"Of {share:.0%} gross errors, found %", 100 * found, digits=3),
            Field("Good rows lost", wrongly, digits=1),
        ]
    return Sheet("Outlier test", fields), bool(np.all(alarms <= MOST_FALSE_ALARMS))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500, help="tables for each line")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng, targets = np.random.default_rng(arguments.seed), []
    for table, has_target in (
        (partial(selection_table, CASES, "True model chosen"), True),
        (outlier_table, True),
        (partial(selection_table, OVERLAPPING, "True model chosen when the groups overlap"), False),
    ):
        sheet, met = table(rng, arguments.runs, Work(1))
        targets += [met] * has_target
        verdict = f": target {'met' if met else 'missed'}" * has_target
        print(f"{sheet.title}{verdict}\n{text_table(sheet)}\n", flush=True)
    return 0 if all(targets) else 1


if __name__ == "__main__":
    raise SystemExit(main())
