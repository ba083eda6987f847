"""How often the recommendation is right, and how often it sets good rows aside.

python -m tests.benchmarks.simulation [--runs N] [--seed N]
"""

import argparse
from functools import partial

import numpy as np

from analysis.commands.printing import text_table
from analysis.selection.options import RankOptions
from analysis.selection.ranking import rank
from analysis.sheet import Field, Sheet
from analysis.work import Work, final
from tests.building import columns_of, design_of, recommended

ROWS = 200
EFFECTS = np.array([1.0, 0, 0, 0.7, 0, 0.5, 0, 0])
TRUE_MODEL = tuple(np.flatnonzero(EFFECTS).tolist())
SHARES = (0.05, 0.1, 0.2)
LEAST_RATIOS = (0.95, 0.97)  # with the form found, and given
LEAST_EMPTY = 0.8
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
# Small tables are priced for prediction, which must not cost them the true model.
SMALL = {f"clean, {n} rows": (bad_leverage, 0, n, 1.6) for n in (30, 50, 100)} | {
    f"2 bad leverage rows of {n}": (bad_leverage, 2 / n, n, 1.6) for n in (50, 100)
}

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


# name: the response, from the predictors and the sum of the true terms
SHAPES = {
    "skewed: log-normal": lambda X, mean, rng: np.exp((mean + rng.normal(size=ROWS)) / 2),
    "skewed: exponential errors": lambda X, mean, rng: mean + rng.exponential(size=ROWS),
    "heavy tails: t with 3 df": lambda X, mean, rng: mean + 0.7 * rng.standard_t(3, ROWS),
    "spread growing with the mean": lambda X, mean, rng: mean + np.exp(mean / 4) * rng.normal(size=ROWS),
    "curved: a square": lambda X, mean, rng: mean + 0.6 * X[:, 0] ** 2 + rng.normal(size=ROWS),
    "curved: a plateau": lambda X, mean, rng: mean + 2 * np.tanh(2 * X[:, 0]) + rng.normal(size=ROWS),
}
NOISES = {
    "normal": lambda rng, n: rng.normal(size=n),
    "log-normal": lambda rng, n: rng.lognormal(size=n),
    "exponential, about zero": lambda rng, n: rng.exponential(size=n) - 1,
    "t with 3 df": lambda rng, n: rng.standard_t(3, n),
    "counts": lambda rng, n: rng.poisson(0.7, n),
}


def columns_used(found):
    return {name for term in found.model for name in found.design.terms[term].variables}


def choices(rng, spoil, share, n=ROWS, strength=1.0):
    """Whether the true model is chosen with the form found, given, by BIC told the bad rows, and by BIC."""
    X = predictors(rng, n, len(EFFECTS))
    y = strength * X @ EFFECTS + rng.normal(size=n)
    bad = round(share * n)
    spoil(X[:bad], y[:bad])
    design = design_of(columns := columns_of(X, y))
    ours = [recommended(columns, form).model for form in ("auto", "given")]
    rows = (design.keeping(design.rows > bad), design)
    theirs = [final(rank(each, RankOptions("bic", top=1), Work(1))).best for each in rows]
    return [model == TRUE_MODEL for model in ours + theirs]


def tally(found, bad):
    """Whether any row is set aside, the share of the first `bad` rows that are, and how many others."""
    return len(found.outliers) > 0, np.sum(found.outliers <= bad) / max(bad, 1), np.sum(found.outliers > bad)


def flags(rng, table, share):
    n, p, effect, sd, rounded = table
    X = predictors(rng, n, p - 1)
    y = effect * X[:, :3].sum(axis=1) + sd * rng.normal(size=n) + rng.uniform()
    bad = int(np.ceil(share * n))
    y[:bad] += GROSS * rng.choice([-1, 1], bad)
    return tally(recommended(columns_of(X, np.round(y) if rounded else y)), bad)


def shaped(rng, shape, share):
    """Whether just the true columns are used, and the tally. A bad response is 1 to 3 ranges too high."""
    X = predictors(rng, ROWS, len(EFFECTS))
    y, bad = shape(X, X @ EFFECTS, rng), round(share * ROWS)
    y[:bad] += np.ptp(y) * rng.uniform(1, 3, bad)
    found = recommended(columns_of(X, y))
    return columns_used(found) == {f"x{term + 1}" for term in TRUE_MODEL}, *tally(found, bad)[1:]


def gets_no_term(rng, noise, n, terms):
    return not recommended(columns_of(predictors(rng, n, terms), noise(rng, n))).model


def means(trial, cases, runs):
    """One line for each of the trial's figures, with a value for each case."""
    return np.array([np.mean([trial(case) for _ in range(runs)], axis=0) for case in cases.values()]).T


def selection_table(cases, title, rng, runs):
    found, given, told, classical = 100 * means(lambda case: choices(rng, *case), cases, runs)
    columns = {
        "Found %": found,
        "Given %": given,
        "BIC told the bad rows %": told,
        "Classical BIC %": classical,
    }
    columns |= {"Ratio, found": found / told, "Ratio, given": given / told}
    met = all(np.all(ours >= least * told) for ours, least in zip((found, given), LEAST_RATIOS, strict=True))
    return title, cases, columns, met if cases is CASES else None


def outlier_table(rng, runs):
    alarms = means(lambda table: flags(rng, table, 0), TABLES, runs)[0]
    columns = {"Clean tables with an outlier %": 100 * alarms}
    for share in (0.02, 0.1):
        _, found, lost = means(partial(flags, rng, share=share), TABLES, max(runs // 5, 1))
        columns |= {
            f"Of {share:.0%} gross errors, found %": 100 * found,
            f"Good rows lost at {share:.0%}": lost,
        }
    return "Outliers", TABLES, columns, bool(np.all(alarms <= MOST_FALSE_ALARMS))


def shape_table(rng, runs):
    right, _, lost = means(partial(shaped, rng, share=0), SHAPES, runs // 2)
    columns = {"True columns %": 100 * right, "Good rows lost": lost}
    right, found, lost = means(partial(shaped, rng, share=0.05), SHAPES, runs // 2)
    columns |= {
        "With 5% bad: true columns %": 100 * right,
        "Bad rows found %": 100 * found,
        "Then lost": lost,
    }
    return "Other shapes", SHAPES, columns, None


def noise_table(rng, runs):
    sizes = ((30, 1), (30, 5), (200, 8))
    rates = [means(partial(gets_no_term, rng, n=n, terms=terms), NOISES, runs // 2) for n, terms in sizes]
    columns = {f"{n} × {terms} %": 100 * each for (n, terms), each in zip(sizes, rates, strict=True)}
    return "Noise gets no term", NOISES, columns, bool(np.min(rates) >= LEAST_EMPTY)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200, help="tables for each line")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng, missed = np.random.default_rng(arguments.seed), False
    for table in (
        partial(selection_table, CASES, "True model chosen"),
        partial(selection_table, OVERLAPPING, "True model chosen when the groups overlap"),
        partial(selection_table, SMALL, "True model chosen in small tables, with stronger effects"),
        outlier_table,
        shape_table,
        noise_table,
    ):
        title, cases, columns, met = table(rng, arguments.runs)
        missed |= met is False
        fields = [
            Field("Data", list(cases)),
            *(Field(name, values, digits=3) for name, values in columns.items()),
        ]
        verdict = "" if met is None else f": target {'met' if met else 'missed'}"
        print(f"{title}{verdict}\n{text_table(Sheet(title, fields))}\n", flush=True)
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
