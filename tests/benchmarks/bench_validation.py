"""What `validate` costs, in recommendations."""

import numpy as np

from analysis.step import KeptResults
from analysis.study import Study
from analysis.work import Work
from tests.benchmarks.simulation import predictors
from tests.benchmarks.timing import Comparison, best_time
from tests.building import columns_of, project_of

MOST_RECOMMENDATIONS = 100


def run():
    rng = np.random.default_rng(1)
    X = predictors(rng, 500, 12)
    linear = X[:, :6] @ [1, 0.7, 0, 0.5, 0.15, 0.1] + rng.normal(size=len(X))
    curved = np.exp((linear + 0.4 * X[:, 1] ** 2 + 0.4 * X[:, 0] * X[:, 3]) / 3)
    for name, y, form in (("linear", linear, "auto"), ("curved", curved, "auto"), ("given", linear, "given")):
        study = Study(project_of(columns_of(X, y), form=form), KeptResults(Work(2)))
        steps = study.checking(), study.resampling(200)
        one = best_time(lambda study=study: study.recommending().run(Work(2)), 5)
        ours = best_time(lambda steps=steps: [step.run(Work(2)) for step in steps], 2)
        work = f"5 folds, support and 200 resamples of 500 x 12, {name}"
        yield Comparison(work, f"{MOST_RECOMMENDATIONS} recommendations", ours, MOST_RECOMMENDATIONS * one, 1)
