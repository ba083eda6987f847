"""The report's section on how sure the answer is."""

from collections.abc import Iterable, Iterator

from analysis.export.document import Paragraph, Part, TablePart
from analysis.export.findings import Findings
from analysis.validation import words


def sure_parts(findings: Findings, figure: Iterable[Part]) -> Iterator[Part]:
    checks, resampling = findings.checks, findings.resampling
    if isinstance(checks, str):
        yield Paragraph(checks)
    else:
        if held := checks.held_out:
            yield Paragraph(words.held_out_sentences(held))
            caption = (
                f"Cross-validated errors in {held.name}: the mean absolute error, and the root mean square."
            )
            yield TablePart(caption, words.held_out_sheet(held))
        yield Paragraph(words.support_sentences(checks))
        if checks.supports:
            caption = "For each term, the fewest rows found whose removal takes it out of the recommendation."
            yield TablePart(caption, words.support_sheet(checks.supports))
    if not isinstance(resampling, str):
        yield Paragraph(words.resampling_sentences(resampling))
        yield from figure
        for sheet in (words.inclusion_sheet(resampling), words.model_sheet(resampling)):
            yield TablePart(
                f"{sheet.title}, in percent of the resamples. “Used” marks the recommendation.", sheet
            )
