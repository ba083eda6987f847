"""How well the default recommendation predicts rows of real tables that it has not seen.

python -m tests.benchmarks.real_tables [FOLDER]...

A folder holds the tables and their peers' errors: the reference set by default, or one that `other_tables`
has written. Fold k of five holds the rows whose index is k modulo 5.
"""

import json
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from analysis.commands.printing import text_table
from analysis.data.options import ReadOptions
from analysis.data.reading import read_table
from analysis.fitting.prediction import predict
from analysis.model.spec import ModelSpec, with_defaults
from analysis.recommendation.recommend import recommend
from analysis.selection.options import RankOptions
from analysis.sheet import Field, Sheet
from analysis.work import Work, final

REFERENCE = Path(__file__).parents[3] / "shared" / "reference" / "real"
FOLDS = 5


@dataclass(frozen=True)
class Judged:
    name: str
    to_gam: tuple[float, float]  # MAE and RMSE, as ratios
    to_ols: tuple[float, float]
    size: float
    gam_size: float
    rows: int
    held: int  # by their 95% intervals
    aside: int  # of the whole table


def answer(table):
    spec = with_defaults(ModelSpec(table.columns[-1].name, form="auto"), table)
    return final(recommend(table, spec, RankOptions(), Work(1)))


def read(path):
    return read_table(path, ReadOptions(), Work(1))


def reference_tables(folder=REFERENCE):
    peers = json.loads((folder / "peers.json").read_text())
    return {name: (read(folder / f"{name}.csv"), each) for name, each in peers.items()}


def on_rows(table, rows):
    return replace(table, columns=tuple(replace(each, values=each.values[rows]) for each in table.columns))


def judge(name, table, peers):
    y = table.columns[-1].values
    errors, held, size = np.empty(len(y)), 0, 0.0
    for fold in range(FOLDS):
        new = np.arange(len(y)) % FOLDS == fold
        fit = answer(on_rows(table, ~new)).fit
        estimates = predict(fit, on_rows(table, new)).estimates
        errors[new] = y[new] - estimates.values
        held += np.count_nonzero((estimates.prediction[0] <= y[new]) & (y[new] <= estimates.prediction[1]))
        size += fit.rank / FOLDS
    mae, rmse = np.mean(np.abs(errors)), np.sqrt(np.mean(errors**2))
    to_gam, to_ols = ((mae / peers[peer]["mae"], rmse / peers[peer]["rmse"]) for peer in ("gam", "ols"))
    return Judged(name, to_gam, to_ols, size, peers["gam"]["size"], len(y), held, len(answer(table).outliers))


def figures_of(judged):
    """By name: the figure, and the least and the most that it should be."""
    to_gam = np.exp(np.mean(np.log([each.to_gam for each in judged]), axis=0))
    worst = np.max([each.to_ols for each in judged], axis=0)
    held = np.array([each.held / each.rows for each in judged])
    sizes = np.median([(each.size, each.gam_size) for each in judged], axis=0)
    return {
        "MAE, of the GAM's": (to_gam[0], 0, 0.95),
        "RMSE, of the GAM's": (to_gam[1], 0, 1),
        "Coefficients, of the GAM's": (sizes[0] / sizes[1], 0, 0.65),
        "Worst MAE, of least squares'": (worst[0], 0, 1.3),
        "Worst RMSE, of least squares'": (worst[1], 0, 1.5),
        "Held by 95% intervals, mean of the tables": (held.mean(), 0.93, 0.97),
        "Tables with under 85% held": (np.sum(held < 0.85), 0, 2),
        "Tables with over 5%, and 3 rows, set aside": (
            sum(e.aside > max(3, 0.05 * e.rows) for e in judged),
            0,
            1,
        ),
    }


def planted_figures(tables, seed):
    """With 2% of the responses, from the upper half, multiplied by 10."""
    rng, planted, found, others = np.random.default_rng(seed), 0, 0, 0
    for table in tables:
        y = table.columns[-1].values.copy()
        rows = rng.choice(np.flatnonzero(y > np.median(y)), max(round(0.02 * len(y)), 1), replace=False)
        y[rows] *= 10
        aside = answer(
            replace(table, columns=(*table.columns[:-1], replace(table.columns[-1], values=y)))
        ).outliers
        hits = np.count_nonzero(np.isin(aside, rows + 1))
        planted, found, others = planted + len(rows), found + hits, others + len(aside) - hits
    return {
        "Planted errors found": (found / planted, 0.85, 1),
        "Other rows set aside, for 10 planted": (10 * others / planted, 0, 3),
    }


def missed(figures):
    return {name: value for name, (value, least, most) in figures.items() if not least <= value <= most}


def main(folders):
    for folder in map(Path, folders or [REFERENCE]):
        name, tables = folder.name, reference_tables(folder)
        judged = [judge(each, *tables[each]) for each in tables]
        columns = {
            "Table": [each.name for each in judged],
            "MAE / GAM": [each.to_gam[0] for each in judged],
            "RMSE / GAM": [each.to_gam[1] for each in judged],
            "MAE / OLS": [each.to_ols[0] for each in judged],
            "RMSE / OLS": [each.to_ols[1] for each in judged],
            "Size": [each.size for each in judged],
            "Held": [each.held / each.rows for each in judged],
            "Aside": [each.aside for each in judged],
        }
        print(
            text_table(Sheet(name, [Field(heading, values, digits=3) for heading, values in columns.items()]))
        )
        figures = figures_of(judged) | planted_figures([table for table, _ in tables.values()], seed=2)
        print(f"\n{name}: {len(judged)} tables")
        for label, (value, *_) in figures.items():
            print(f"  {label}: {value:.3g}{' MISSED' * (label in missed(figures))}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
