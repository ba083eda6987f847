"""What the report says, in order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from analysis import __version__
from analysis.curves.fit import CurveFit
from analysis.export.curve import curve_parts
from analysis.export.data_section import data_parts
from analysis.export.document import Bullets, Document, Figure, Paragraph, Part, Section, TablePart, Typeset
from analysis.export.findings import Findings
from analysis.export.methods_section import methods_paragraph, settings_sheet, works_cited
from analysis.export.sure_section import sure_parts
from analysis.export.typeset import typeset
from analysis.fitting.displays import Picture
from analysis.fitting.fit import Fit
from analysis.fitting.inference import selection_remark
from analysis.fitting.sheets import coefficient_sheet, summary
from analysis.forward.sheets import shortlist_sheet
from analysis.outliers.sheets import rule_summary
from analysis.project.examples import PREFIX
from analysis.recommendation.sheets import comparison_sheet, set_aside_sheet
from analysis.selection.result import Ranking
from analysis.selection.sheets import ranking_fields
from analysis.sheet import Sheet
from analysis.validation.words import checked_verdict
from analysis.wording import count, rows_phrase, without_flags
from analysis.work import Work

Pictures = Mapping[str, Sequence[int] | str]  # by subject: indices into the drawings, or why there is none
_TOP_MODELS = 10
_RANKING_FIELDS = ("rank", "size", "cp", "adj-r2", "difference", "terms")
_MOST_ROWS = 30
_MOST_NAMED = 60
_RESAMPLED = (
    "The recommended fit, and faintly behind it the fits of the first resamples, each with its own terms."
)


def report_on(findings: Findings, pictures: Pictures, today: date) -> Document:
    design, project = findings.design, findings.project
    methods = methods_paragraph(findings, findings.all_rows_fit)
    sections: dict[str, Iterable[Part]] = {
        "Answer": _answer(findings, pictures),
        "How sure": sure_parts(
            findings, _figure(pictures["resamples"], _RESAMPLED) if findings.bundle else ()
        ),
        "Data": data_parts(project, design),
        "Ranking": _ranking(findings),
        "Forward search": _search(findings, pictures),
        "Outliers": _outliers(findings, pictures),
        "Diagnostics": _diagnostics(findings, pictures),
        "Methods": [Paragraph(methods), TablePart("Settings.", settings_sheet(project))],
        "References": [Paragraph(cited, "reference") for cited in works_cited(methods)],
    }
    return Document(
        f"Choosing a model for {project.model.response}",
        f"{project.name.removeprefix(PREFIX)} · {today.day} {today:%B %Y} · ForwardFit {__version__}",
        [Section(heading, parts) for heading, made in sections.items() if (parts := list(made))],
    )


def _answer(findings: Findings, pictures: Pictures) -> Iterator[Part]:
    """What the window's first screen shows, and then its table."""
    study, found, picture = findings.study, findings.recommendation, findings.picture
    checks = None if isinstance(findings.checks, str) else findings.checks
    verdict = (
        Paragraph(found)
        if isinstance(found, str)
        else Paragraph(str(checked_verdict(found, checks)), "verdict")
    )
    is_own = study.shown is not study or (not isinstance(found, str) and study.model != found.model)
    if not is_own:
        yield verdict
        if not isinstance(found, str) and found.refusal:
            return
    if isinstance(picture, str):
        yield Paragraph(picture)
    else:
        fit = picture.leading
        if is_own:
            what = f"The curve ({fit.setup.title})" if isinstance(fit, CurveFit) else "The model"
            yield Paragraph(f"{what} was chosen by the user.")
        yield from (Typeset(line) for line in typeset(fit, Work()))
        yield from _figure(
            pictures["fit"],
            _caption_of(picture, str(pictures["marks of the fit"]), bool(study.shown.outliers_in(fit))),
        )
        yield from _estimates(fit, study.shown.left_out)
        yield from curve_parts(study)
    if is_own:
        yield Paragraph(
            "Left to itself, ForwardFit recommends as follows, and the sections below bear on that."
        )
        yield verdict
    if not isinstance(found, str):
        yield from _notes(found.notes)


def _caption_of(picture: Picture, marks: str, has_outliers: bool) -> str:
    what = "The data and the fit."
    if picture.effects:
        what = "The effect of each column with the others held fixed, the strongest first, among the rows."
    elif not picture.section:
        what = "Observed against fitted values."
    return " ".join(filter(None, [what, marks, "Diamonds are outliers." * has_outliers]))


def _estimates(fit: Fit, left_out: Sequence[int]) -> Iterator[Part]:
    rows = f"Without the outliers ({rows_phrase(left_out)}). " if left_out else ""
    limits = selection_remark(fit)
    if isinstance(fit, CurveFit):
        how = "from the profile of the sum of squares" if fit.limits.profiled else "± t standard errors"
        limits = f"The parameters' limits are {how}. {limits if fit.choice else ''}".strip()
    yield TablePart(rows + summary(fit), coefficient_sheet(fit))
    if limits:
        yield Paragraph(limits, "note")
    yield from _notes(fit.notes)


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
    elif len(rows) and not isinstance(every := findings.all_rows_fit, str):
        yield TablePart(f"With the outliers. {summary(every)}", coefficient_sheet(every))


def _diagnostics(findings: Findings, pictures: Pictures) -> Iterator[Part]:
    if isinstance(findings.fit, str):
        return
    caption = (
        "Checks of the fit. Residuals should show no bend or funnel, and should follow the line of normal "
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
