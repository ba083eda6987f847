"""Telling real outliers from the marks of a response on the wrong scale."""

from dataclasses import replace

import numpy as np

from analysis.errors import InputError
from analysis.forward.fan import fan
from analysis.model.powers import powered
from analysis.outliers.outlier_test import OutlierTest, find_outliers
from analysis.work import Work

_SAMPLE_ROWS = 500
_ROWS_PER_COEFFICIENT = 10


def better_response(test: OutlierTest, seed: int, work: Work) -> str:
    """A power of the response under which most of the outliers are ordinary rows, or empty."""
    if test.evidence is None or test.exact or not len(test.outliers) or test.design.y.min() <= 0:
        return ""
    design, flagged = test.evidence.design, np.isin(test.evidence.design.rows, test.outliers)
    # A wrong scale that makes outliers is plain in a few hundred rows.
    if design.n > (size := max(_SAMPLE_ROWS, _ROWS_PER_COEFFICIENT * len(test.evidence.columns))):
        sampled = np.random.default_rng(seed).permutation(design.n) < size
        design, flagged = design.keeping(sampled), flagged[sampled]
    try:
        scores = fan(design, test.model, seed, work)
    except InputError:  # the powers overflow, or the sample has too few rows
        return ""
    # Real outliers also ask for a transformation, but only once they have entered.
    before = scores.scores[scores.powers.index(1), scores.m <= np.count_nonzero(~flagged)]
    power = scores.best_power
    if power is None or power == 1 or not np.any(np.abs(before[-1:]) > scores.band):
        return ""
    response = powered(design.response, power, design.table)
    y = design.y**power if power else np.log(design.y)
    remaining = find_outliers(replace(design, response=response, y=y), test.model, seed, work).flagged
    return response if 2 * np.count_nonzero(remaining) <= np.count_nonzero(flagged) else ""
