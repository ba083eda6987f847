"""The checks in sentences and tables, for the verdict, the terminal, the window and the report."""

import math
from collections.abc import Iterator, Sequence

from analysis.recommendation.result import Recommendation
from analysis.recommendation.verdict import Part, Topic, Verdict, verdict_on
from analysis.sheet import Field, Sheet
from analysis.validation.result import Checks, HeldOut, Resampling, Support
from analysis.wording import count, listing, number, rows_phrase

_SHAPES = "f(x) stands for any shape that was found for x, and a × b for a product."
_LISTED_MODELS = 8
_LISTED_COLUMNS = 30
_NAMED = 3
_STEADY = 0.9  # of the resamples


def checked_verdict(found: Recommendation, checks: Checks | None) -> Verdict:
    """With what the checks have found so far."""
    return Verdict((*verdict_on(found).parts, *(_quoted(found, checks) if checks else ())))


def _quoted(found: Recommendation, checks: Checks) -> Iterator[Part]:
    if fragile := checks.fragile:
        law = checks.supports[0].term if found.curve else None
        (rows, change), *others = (
            (rows, "a rival of the curve wins" if term == law else f"{term} drops out")
            for term, rows in fragile
        )
        is_one_row = len({row for _, each in fragile for row in each}) == 1
        yield Part(f" The choice rests on {'one row' if is_one_row else 'a few rows'}: without ")
        yield Part(rows_phrase(rows), Topic.SUPPORT)
        second = "".join(
            f" and {also}" if own == rows else f"; without {rows_phrase(own)}, {also}"
            for own, also in others[:1]
        )
        either, most = listing((term for term, _ in fragile[2:]), _NAMED, "or"), len(fragile[-1][1])
        yield Part(
            f", {change}{second}." + f" Removing at most {count(most, 'row')} drops {either}." * bool(either)
        )
    if (held := checks.held_out) and not found.fit.ordinary.exact:
        yield Part(" Outliers aside, new rows are " if held.outlying.any() else " New rows are ")
        units = f" in {held.name}" * (held.name != found.design.response)
        miss = number(float(f"{held.typical_miss:.2g}"), 2)  # the whole part too
        yield Part(f"typically missed by {miss}{units}", Topic.HELD_OUT)
        is_idle = bool(found.model) and not held.has_skill
        yield Part(", which is not clearly better than by the mean alone" * is_idle + ".")


def held_out_sentences(held: HeldOut) -> str:
    own, plain, mean = held.misses
    rows = count(len(held.rows), "row")
    parts = "consecutive blocks" if held.in_blocks else "parts"
    how = f"The model was tried on {rows} from another file."
    if held.folds:
        times = "five times, each" if held.folds > 1 else "only once, as the table is large,"
        pool = f"a sample of {held.sampled:,} rows" if held.sampled else "the rows"
        how = f"The whole analysis was repeated {times} without one of five {parts} of {pool}."
    against = f"{number(plain.mae, 3)} for least squares on all the columns and " * math.isfinite(plain.mae)
    sentences = [
        how,
        f"It missed the unseen values of {held.name} by {number(own.mae, 3)} on average, against {against}"
        f"{number(mean.mae, 3)} for the mean alone.",
        f"Without the outliers its miss is {number(held.typical_miss, 3)}." * bool(held.outlying.any()),
        "That is no clear skill." * (not held.has_skill),
        f"Its 95% intervals held {held.coverage:.0%} of them.",
        f"{count(held.unpredicted, 'row')} could not be predicted." * bool(held.unpredicted),
    ]
    return " ".join(filter(None, sentences))


def held_out_line(held: HeldOut) -> str:
    skill = " No clear skill." * (not held.has_skill)
    return f"Of rows left out of the analysis, {held.coverage:.0%} fell inside their 95% intervals.{skill}"


def held_out_sheet(held: HeldOut) -> Sheet:
    mae, rmse = zip(*held.misses, strict=True)
    return Sheet(
        "Misses on unseen rows",
        [
            Field("Method", ["This procedure", "Least squares, all columns", "The mean alone"]),
            Field("Mean miss", mae, f"The mean absolute error, in units of {held.name}.", 3),
            Field("RMSE", rmse, "The root of the mean squared error, which stresses large misses.", 3),
        ],
    )


def support_sentences(checks: Checks) -> str:
    if not checks.supports:
        return "The model has no term that could be dropped."
    found = sorted((len(rows), term) for term, rows in checks.supports if rows)
    limit = f"up to {count(checks.most_dropped, 'row')}"
    if not found:
        outcome = f"No set of {limit} was found whose removal takes a term out."
    else:
        outcome = (
            f"The least supported term is {found[0][1]}, which drops out without {found[0][0]:,} of the "
            f"{checks.rows_used:,} rows. Each set, of {limit}, was checked by repeating the whole analysis "
            "without it; a smaller one may exist."
        )
    skipped = f" To bound the effort, the {count(checks.unsearched, 'strongest term')} went unchecked."
    return outcome + skipped * bool(checks.unsearched)


def support_sheet(supports: Sequence[Support]) -> Sheet:
    sets = [rows for _, rows in supports]
    texts = [
        rows_phrase(rows, 6) if rows else "none found" if rows is None else "not checked" for rows in sets
    ]
    return Sheet(
        "The rows that each term rests on",
        [
            Field("Term", [term for term, _ in supports]),
            Field(
                "Rows", [len(rows) if rows else math.nan for rows in sets], "How few rows take the term out."
            ),
            Field("Drops out without", texts),
        ],
    )


def resampling_sentences(resampling: Resampling) -> str:
    own, shares = resampling.recommended, resampling.inclusion
    again = "the whole analysis was repeated" if resampling.is_whole else "the terms were chosen again"
    held = "" if resampling.is_whole else ", on the same scale and without the same outliers"
    steady = [name for name, share in shares.items() if share >= _STEADY]
    unsure = [
        f"{name} ({share:.0%})" for name, share in shares.items() if name in own.columns and share < _STEADY
    ]
    sentences = [
        f"On {count(len(resampling.draws), 'bootstrap resample')} {again}{held}.",
        f"The recommended model came up in {resampling.models[own.label]:.0%} of them.",
        _SHAPES * any(sign in label for label in resampling.models for sign in ("f(", " × ")),
        f"At least {_STEADY:.0%} used {listing(steady)}." * bool(steady),
        f"Of the model's columns, fewer used {listing(unsure)}." * bool(unsure),
    ]
    return " ".join(filter(None, sentences))


def inclusion_sheet(resampling: Resampling) -> Sheet:
    shares = dict(sorted(resampling.inclusion.items(), key=lambda each: -each[1])[:_LISTED_COLUMNS])
    used = [name in resampling.recommended.columns for name in shares]
    return _shares(
        "How often each column is chosen", "Column", shares, Field("Used", used, "By the recommended model.")
    )


def model_sheet(resampling: Resampling) -> Sheet:
    own, ranked = resampling.recommended.label, enumerate(resampling.models.items())
    shares = {label: share for place, (label, share) in ranked if place < _LISTED_MODELS or label == own}
    marks = Field("Used", [label == own for label in shares], "This is the recommended model.")
    return _shares("How often each model is chosen", "Model", shares, marks, _SHAPES)


def _shares(title: str, heading: str, shares: dict[str, float], marks: Field, meaning: str = "") -> Sheet:
    percents = Field("%", [round(100 * share) for share in shares.values()], "In percent of the resamples.")
    return Sheet(title, [percents, marks, Field(heading, list(shares), meaning)])
