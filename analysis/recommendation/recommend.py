"""The recommended model: the best one on the rows that the full model's outlier test keeps."""

from dataclasses import replace

from analysis.fitting.least_squares import least_squares
from analysis.model.design import Design
from analysis.outliers import outlier_test
from analysis.outliers.outlier_test import find_outliers
from analysis.recommendation.result import Recommendation
from analysis.recommendation.transformation import better_response
from analysis.selection import ranking
from analysis.selection.options import CRITERIA, RankOptions
from analysis.selection.ordering import LIKELIHOOD_CRITERIA
from analysis.selection.ranking import rank
from analysis.work import Work, final

_COMPARED = 10


def recommend(design: Design, options: RankOptions, seed: int, work: Work) -> Recommendation:
    test = find_outliers(design, design.full_model, seed, work.part())
    response = better_response(test, seed, work.part())
    kept, used = test.fit.design, _comparing(options)
    on_kept = final(rank(kept, used, work if kept is design else work.part()))
    fit = least_squares(kept, on_kept.best, work)
    on_all_rows, all_rows_fit = on_kept, fit
    if kept is not design:
        # The default criterion depends on the number of rows, and only the rows may differ.
        on_all_rows = final(rank(design, replace(used, criterion=on_kept.criterion), work))
        all_rows_fit = least_squares(design, on_all_rows.best, work)
    notes = (*test.notes, *on_kept.notes)
    if options.criterion and options.criterion != used.criterion:
        asked = CRITERIA[options.criterion]
        notes += (f"The recommendation goes by {on_kept.criterion_name}: {asked} has no scale of evidence.",)
    return Recommendation(test, on_kept, on_all_rows, fit, all_rows_fit, response, notes)


def estimate_seconds(design: Design, options: RankOptions, work: Work) -> float:
    searching = outlier_test.estimate_seconds(design, design.full_model)
    return searching + 2 * ranking.estimate_seconds(design, _comparing(options), work)


def _comparing(options: RankOptions) -> RankOptions:
    criterion = options.criterion if options.criterion in LIKELIHOOD_CRITERIA else None
    return RankOptions(criterion, top=_COMPARED, max_size=options.max_size)
