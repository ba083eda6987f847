"""What the report says, in order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from analysis import __version__
from analysis.export.curve import curve_parts
from analysis.export.data_section import data_parts
from analysis.export.document import Bullets, Document, Figure, Paragraph, Part, Section, TablePart
from analysis.export.findings import Findings
from analysis.export.methods_section import methods_paragraph, settings_sheet, works_cited
from analysis.export.readable import readable_equation
from analysis.fitting.inference import selection_remark
from analysis.fitting.sheets import coefficient_sheet, summary
from analysis.forward.sheets import shortlist_sheet
from analysis.outliers.sheets import rule_summary
from analysis.project.examples import PREFIX
from analysis.recommendation.curve_words import curve_phrase
from analysis.recommendation.sheets import comparison_sheet, set_aside_sheet
from analysis.recommendation.verdict import verdict_on
from analysis.selection.result import Ranking
from analysis.selection.sheets import ranking_fields
from analysis.sheet import Sheet
from analysis.wording import count, listing, rows_phrase, without_flags

Pictures = Mapping[str, Sequence[int] | str]  # by subject: indices into the drawings, or why there is none
_TOP_MODELS = 10
_RANKING_FIELDS = ("rank", "size", "cp", "adj-r2", "pred-r2", "difference", "terms")
_MOST_ROWS = 30
_MOST_NAMED = 60


def report_on(findings: Findings, pictures: Pictures, today: date) -> Document:
    design, project = findings.design, findings.project
    methods = methods_paragraph(findings, findings.all_rows_fit)
    sections: dict[str, Iterable[Part]] = {
        "Verdict": _verdict(findings),
        "Data": data_parts(project, design),
        "Ranking": _ranking(findings),
        "Forward search": _search(findings, pictures),
        "Outliers": _outliers(findings, pictures),
        "Fit": _fits(findings),
        "Curve": curve_parts(findings.study),
        "Diagnostics": _diagnostics(findings, pictures),
        "Methods": [Paragraph(methods), TablePart("Settings.", settings_sheet(project))],
        "References": [Paragraph(cited, "reference") for cited in works_cited(methods)],
    }
    return Document(
        f"Choosing a model for {project.model.response}",
        f"{project.name.removeprefix(PREFIX)} · {today.day} {today:%B %Y} · ForwardFit {__version__}",
        [Section(heading, parts) for heading, made in sections.items() if (parts := list(made))],
    )


def _verdict(findings: Findings) -> Iterator[Part]:
    if isinstance(found := findings.recommendation, str):
        yield Paragraph(found)
        return
    yield Paragraph(str(verdict_on(found)), "verdict")
    if found.refusal:
        return
    yield Paragraph(
        f"Fitted by {found.fit.title.lower()} to {count(found.fit.design.rows_used, 'row')}, it is"
    )
    yield from (Paragraph(line, "equation") for line in readable_equation(found.fit).splitlines())
    yield from _notes(found.notes)


def _ranking(findings: Findings) -> Iterator[Part]:
    found = findings.recommendation
    rows = (
        "the rows that are kept"
        if not isinstance(found, str) and len(found.outliers)
        else "all the rows used"
    )
    if isinstance(ranking := findings.ranking, str):
        yield Paragraph(ranking)
        return
    yield _top_of(ranking, f"({ranking.scope}) on {rows}")
    yield from _notes(ranking.notes)


def _top_of(ranking: Ranking, basis: str) -> TablePart:
    fields = ranking_fields(ranking, slice(_TOP_MODELS))
    shown = {*_RANKING_FIELDS, ranking.criterion}
    caption = (
        f"The top of the ranking by {ranking.criterion_name} {basis}. "
        "Size counts the coefficients, and Δ is the distance from the best."
    )
    return TablePart(caption, Sheet("Ranking", [field for key, field in fields.items() if key in shown]))


def _search(findings: Findings, pictures: Pictures) -> Iterator[Part]:
    if isinstance(monitoring := findings.monitoring, str):
        yield Paragraph(monitoring)
        return
    yield Paragraph(
        "Each model starts from a few rows that it fits well, and takes in the others one at a time, the "
        "most outlying last. A model that lacks nothing keeps its Cp between the envelopes. Where curves "
        "cross or jump near the end, the choice hangs on the rows that enter there."
    )
    for search in monitoring.searches:
        caption = (
            f"The forward search of {count(len(search.models), 'model')} of size {search.size}. "
            "Lower is better; the shortlist is in colour."
        )
        yield from _figure(pictures[f"forward {search.size}"], caption)
        if len(search.shortlist):
            caption = (
                f"The shortlist of size {search.size}: Cp on all rows, and its range over the last "
                f"{count(search.final_steps, 'step')}."
            )
            sheet = _with_fields(shortlist_sheet(search), ("Terms", "Cp", "Lowest Cp", "Highest Cp"))
            yield _shortened(caption, sheet, _TOP_MODELS)
    yield from _notes(monitoring.notes)
    caption = (
        "The shortlist of each size. A candle spans one model's Cp over the final steps but the very last, "
        "which are stars where they fall outside it. A circle is Cp on all rows. Prefer the smallest size "
        "with a short candle in the band."
    )
    yield from _figure(pictures["sizes"], caption)


def _outliers(findings: Findings, pictures: Pictures) -> Iterator[Part]:
    if isinstance(found := findings.recommendation, str):
        yield Paragraph(found)
        return
    rows = found.outliers
    aside = f"{count(len(rows), 'row is an outlier', 'rows are outliers')}: {rows_phrase(rows, _MOST_NAMED)}."
    sentences = [
        aside if len(rows) else "No row is an outlier." if found.tested else "No row could be tested."
    ]
    if not isinstance(findings.trace, str):
        sentences.append(
            f"The figure is a second opinion, on the model with every term. {rule_summary(findings.trace[0])}"
        )
    yield Paragraph(" ".join(sentences))
    caption = (
        "How far the nearest row outside the subset lies from its fit, at each step. "
        "Clean data stay within the envelopes; outliers lift the curve above them."
    )
    yield from _figure(pictures["outliers"], caption)
    if len(found.outliers):
        caption = "The outliers, predicted by the recommended model from the other rows."
        yield _shortened(caption, set_aside_sheet(found), _MOST_ROWS)
    if len(found.responsible):
        caption = "The outliers change the choice: the best model without them, and the best on all rows."
        yield TablePart(caption, comparison_sheet(found))


def _fits(findings: Findings) -> Iterator[Part]:
    design, model, found = findings.design, findings.study.model, findings.recommendation
    terms = listing(design.texts(model), _MOST_NAMED) or "the constant alone"
    if isinstance(found, str):
        yield Paragraph(f"The model shown has {terms}.")
    elif curve := findings.study.found_curve:
        yield Paragraph(f"The recommended model is {curve_phrase(curve)}: {curve.fit.setup.formula.text}.")
    elif found.model == model:
        yield Paragraph(f"The recommended model has {terms}.")
    else:
        yield Paragraph(
            f"The model shown here was selected by hand, and is not the recommended one. It has {terms}."
        )
    fits = {"All rows": findings.all_rows_fit}
    if left_out := findings.study.left_out:
        without = f"Without the outliers ({rows_phrase(left_out)})"
        fits = {without: findings.fit, "With the outliers": findings.all_rows_fit}
    for name, each in fits.items():
        if isinstance(each, str):
            yield Paragraph(f"{name}: {each}")
        else:
            yield TablePart(f"{name}. {summary(each)}", coefficient_sheet(each))
            yield from _notes(each.notes)
    if not isinstance(findings.fit, str) and (remark := selection_remark(findings.fit)):
        yield Paragraph(remark, "note")


def _diagnostics(findings: Findings, pictures: Pictures) -> Iterator[Part]:
    if isinstance(fit := findings.all_rows_fit, str):
        return
    marked = bool(findings.study.outliers_in(fit))
    rows = "without the outliers" if marked and not fit.robust else "to all the rows used"
    marks = " Diamonds are outliers." * marked
    yield from _figure(pictures["fit"], f"The data and the model, fitted {rows}.{marks}")
    caption = (
        "Checks of that fit. Residuals should show no bend or funnel, and should follow the line of normal "
        "quantiles. Rows with a high leverage and a large residual steer the fit, as Cook's distance shows."
    )
    yield from _figure(pictures["residuals"], caption)


def _figure(pictures: Sequence[int] | str, caption: str) -> Iterator[Part]:
    if isinstance(pictures, str):
        yield Paragraph(f"A figure is left out here. {pictures}", "note")
    else:
        yield Figure(caption, pictures)


def _notes(notes: Sequence[str]) -> Iterator[Part]:
    if notes:
        yield Bullets([*map(without_flags, notes)])


def _with_fields(sheet: Sheet, headings: Sequence[str]) -> Sheet:
    fields = {field.heading: field for field in sheet.fields}
    return replace(sheet, fields=[fields[heading] for heading in headings])


def _shortened(caption: str, sheet: Sheet, most: int) -> TablePart:
    if len(sheet) <= most:
        return TablePart(caption, sheet)
    fields = [replace(field, values=field.values[:most]) for field in sheet.fields]
    return TablePart(f"{caption} The first {most} of {len(sheet):,}.", replace(sheet, fields=fields))
