"""`forwardfit rank`: the best subsets of the terms."""

from typing import Any

import msgspec

from analysis.commands.command import Command, Output, Request
from analysis.commands.printing import text_table
from analysis.errors import Cancelled
from analysis.fitting.equation import equation
from analysis.fitting.least_squares import LeastSquares, least_squares
from analysis.selection.result import Ranking
from analysis.selection.sheets import ranking_sheet, term_texts, values_of
from analysis.wording import count
from analysis.work import Work

_STOPPED = "The search was stopped, so it is incomplete: better models may exist."


class _Model(msgspec.Struct, gc=False):
    """Far lighter than a dict, when there are a million."""

    terms: tuple[str, ...]
    size: int
    sse: float
    cp: float
    aic: float
    aicc: float
    bic: float
    ebic: float
    adj_r2: float
    press: float
    pred_r2: float
    difference: float
    weight: float


def _run(request: Request) -> Output:
    ranking = _latest(request)
    work = request.work if ranking.complete else Work(request.work.threads)
    best = least_squares(ranking.design, ranking.best, work)
    notes = ranking.notes if ranking.complete else (_STOPPED, *ranking.notes)
    return Output(lambda: _fields(ranking, best), lambda: _text(ranking, best), notes, not ranking.complete)


def _latest(request: Request) -> Ranking:
    """Ctrl+C ends a long search with the best models so far."""
    rankings: list[Ranking] = []
    step = request.study.ranking()
    request.work.begin(step.title)
    try:
        for ranking in step.snapshots(request.work):
            rankings[:] = [ranking]
    except Cancelled:
        if not rankings:
            raise
    return rankings[0]


def _fields(ranking: Ranking, best: LeastSquares) -> dict[str, Any]:
    design = ranking.design
    columns = [values_of(ranking, name.replace("_", "-")).tolist() for name in _Model.__struct_fields__[1:]]
    return {
        "criterion": ranking.criterion,
        "complete": ranking.complete,
        "proven": ranking.proven,
        "models": list(map(_Model, term_texts(ranking), *columns)),
        "best": {
            "terms": design.texts(best.model),
            "coefficient_names": best.names,
            "coefficients": best.coefficients,
        },
        "term_weights": dict(
            zip(design.texts(design.full_model), ranking.term_weights.tolist(), strict=True)
        ),
    }


def _text(ranking: Ranking, best: LeastSquares) -> str:
    sheet = ranking_sheet(ranking)
    return "\n\n".join(
        [
            f"{sheet.title} ({count(len(ranking), 'model')}, {count(ranking.design.rows_used, 'row')}).",
            text_table(sheet),
            f"Best: {equation(ranking.design, best.model, best.coefficients)}",
        ]
    )


COMMAND = Command(_run, sections=("model", "ranking"))
