"""`forwardfit validate`: how sure the recommendation is."""

import argparse
from pathlib import Path
from typing import Any

from analysis.commands.command import Command, Output, Request
from analysis.commands.printing import text_table
from analysis.fitting.new_rows import read_new_rows
from analysis.options import Option, whole
from analysis.validation import words
from analysis.validation.held_out import tested
from analysis.validation.result import RESAMPLES, HeldOut

_HELP = f"How many bootstrap resamples to draw. Default: {RESAMPLES}, or fewer where each takes long."
_RESAMPLES = Option("Resamples", _HELP, whole(0, 100_000), "--resamples", False, None)


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--resamples", metavar="N", help=_HELP)
    parser.add_argument("--test", metavar="FILE", type=Path, help="Score the model on the rows of this file.")


def _run(request: Request) -> Output:
    study, project, arguments, work = request.study, request.project, request.arguments, request.work
    asked = None if arguments.resamples is None else _RESAMPLES.parse(arguments.resamples)
    _RESAMPLES.check(asked)
    new_rows = arguments.test and read_new_rows(arguments.test, project.reading, project.edits, work.part())
    procedure = study.procedure
    test = tested(procedure, new_rows, work) if new_rows else None
    checks, found = study.get(study.checking()), procedure.found
    resampling = None if asked == 0 else study.results.attempt(study.resampling(asked))
    verdict = str(words.checked_verdict(found, checks))

    def fields() -> dict[str, Any]:
        return {
            "verdict": verdict,
            "response": found.design.response,
            "terms": found.design.texts(found.model),
            "held_out": _scores(test or checks.held_out),
            "cross_validation": _scores(checks.held_out),
            "resamples": len(resampling.draws) if resampling else 0,
            "inclusion": resampling.inclusion if resampling else {},
            "models": resampling.models if resampling else {},
            "support": [{"term": term, "rows_to_drop": rows or None} for term, rows in checks.supports],
        }

    def text() -> str:
        blocks = [verdict]
        for held in filter(None, [test, checks.held_out]):
            blocks += [words.held_out_sentences(held), text_table(words.held_out_sheet(held))]
        blocks.append(words.support_sentences(checks))
        blocks += [text_table(words.support_sheet(checks.supports))] * bool(checks.supports)
        if resampling:
            sheets = (words.inclusion_sheet(resampling), words.model_sheet(resampling))
            blocks += [words.resampling_sentences(resampling), *map(text_table, sheets)]
        return "\n\n".join(blocks)

    notes = [*found.notes, *(f"In the rows to test: {note}" for note in (new_rows.notes if new_rows else ()))]
    notes += ["There are too few rows to cross-validate."] * (not checks.held_out)
    notes += ["There are too few rows to resample."] * (not resampling and asked != 0)
    return Output(fields, text, notes)


def _scores(held: HeldOut | None) -> dict[str, Any] | None:
    if not held:
        return None
    misses = zip(("", "baseline_", "mean_"), held.misses, strict=True)
    fields = {f"{prefix}{name}": value for prefix, miss in misses for name, value in miss._asdict().items()}
    return fields | {"coverage": held.coverage, "rows": len(held.rows), "folds": held.folds}


COMMAND = Command(_run, ("model", "ranking"), _add_arguments, form="auto", shows_answer=True)
