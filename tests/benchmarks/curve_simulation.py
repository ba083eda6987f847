"""How near the recommendation comes to a named law, against a fit that is told the law and the bad rows.

python -m tests.benchmarks.curve_simulation [SEED [TABLES FOR EACH LAW]]
"""

import sys

import numpy as np
from scipy.optimize import least_squares

from analysis.curves.named import CURVES
from analysis.fitting.prediction import predict
from tests.analysis.curves.laws import law, recommended
from tests.building import table_of

TARGET = 1.3
ROWS = 40
NOISE = 0.03  # of the curve's range
GROSS = (8, 20)  # standard deviations, to either side
_VARIATION = 0.25  # of the log of each parameter, about its typical value


def trial(curve, bad, random):
    """The ratio of the two root mean squared errors on a fine grid, and the recommendation."""
    names = list(curve.meanings)
    true = [curve.meanings[name].typical * np.exp(random.uniform(-_VARIATION, _VARIATION)) for name in names]

    def heights(values, x):
        return law(curve, x, **dict(zip(names, values, strict=True)))

    x, grid = np.linspace(0.25, 10, ROWS), np.linspace(0.25, 10, 200)
    sd = NOISE * np.ptp(heights(true, x))
    y = heights(true, x) + random.normal(0, sd, ROWS)
    rows = random.permutation(ROWS)
    y[rows[:bad]] += sd * random.uniform(*GROSS, bad) * random.choice([-1, 1], bad)
    good = rows[bad:]
    told = least_squares(lambda values: heights(values, x[good]) - y[good], true, x_scale=np.abs(true)).x
    found = recommended(x=x, y=y)
    ours = predict(found.fit, table_of({"x": grid})).estimates.values
    errors = [np.linalg.norm(each - heights(true, grid)) for each in (ours, heights(told, grid))]
    return errors[0] / errors[1], found


def geometric_mean(ratios):
    return float(np.exp(np.mean(np.log(ratios))))


def main(seed=1, tables=10):
    print(f"{'':26}{'clean':>7}{'named':>7}{'3 bad':>7}{'named':>7}")
    random, lines = np.random.default_rng(seed), []
    for curve in CURVES:
        lines.append([])
        for bad in (0, 3):
            ratios, found = zip(*(trial(curve, bad, random) for _ in range(tables)), strict=True)
            named = np.mean([bool(each.curve) and each.curve.options.name == curve.name for each in found])
            lines[-1] += [geometric_mean(ratios), named]
        print(f"{curve.name:26}" + "".join(f"{value:7.2f}" for value in lines[-1]), flush=True)
    clean, named, spoilt, still_named = np.transpose(lines)
    overall = [geometric_mean(clean), named.mean(), geometric_mean(spoilt), still_named.mean()]
    print(f"{f'All (target {TARGET})':26}" + "".join(f"{value:7.2f}" for value in overall))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
