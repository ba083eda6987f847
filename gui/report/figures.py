"""A report's figures: the window's own kinds of plot, drawn from the findings and never shown."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from analysis.fitting.sheets import percent
from analysis.forward.result import SizeSearch, less_median
from analysis.outliers.sheets import rule_summary
from analysis.wording import without_flags
from gui.export.drawing import Drawing
from gui.export.figures import recording
from gui.fit.drawing import DiagnosticPlot, EffectPlots, FitPlot, finished_fit
from gui.forward.forward_plot import ForwardPlot
from gui.forward.sizes_plot import SizesPlot
from gui.outliers.deletion_plot import DeletionPlot
from gui.plots.grid import Figure
from gui.plots.plot import Plot
from gui.session import Session
from gui.validation.plot import BundlePlot

if TYPE_CHECKING:
    from analysis.export.findings import Findings
    from analysis.validation.picture import Bundle

TEXT_WIDTH_MM = 170
_WIDE, _LOW, _HALF = (TEXT_WIDTH_MM, 90), (TEXT_WIDTH_MM, 72), (TEXT_WIDTH_MM / 2, 55)


@dataclass(frozen=True, eq=False)
class Figures:
    drawings: list[Drawing]
    pictures: dict[str, list[int] | str]  # by subject: indices into the drawings, or why there is none


def draw_figures(findings: Findings) -> Iterator[Figures]:
    """On the window's thread. Yields after each, so that the window can stay alive."""
    figures, owner = Figures([], {}), QWidget()
    owner.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    owner.setUpdatesEnabled(False)
    owner.show()
    # Plots take their style from a session. An idle one leaves out the user's theme, step and rows.
    session = Session(owner)
    session.jobs.shut_down()
    session.document.open(findings.project)
    session.selection.set_models(findings.study.selected)
    try:
        for subject, plot, size in _plots(findings, session):
            if isinstance(plot, str):
                figures.pictures.setdefault(subject, plot)
            elif isinstance(indices := figures.pictures.setdefault(subject, []), list):
                plot.setParent(owner)
                plot.show()
                yield figures
                indices.append(len(figures.drawings))
                for drawing in recording(plot, *size):
                    figures.drawings[indices[-1] :] = [drawing]
                    yield figures
            yield figures
    finally:
        owner.deleteLater()


def _plots(findings: Findings, session: Session) -> Iterator[tuple[str, Figure | str, tuple[float, float]]]:
    """In place of a plot, the reason why it would be empty."""
    if not isinstance(monitoring := findings.monitoring, str):
        for found in monitoring.searches:
            reason = without_flags(" ".join(monitoring.notes)) or "No model of this size could be followed."
            yield (
                f"forward {found.size}",
                _forward(findings, found, session) if len(found.shortlist) else reason,
                _WIDE,
            )
    yield "sizes", _sizes(findings, session), _LOW
    yield "outliers", _outliers(findings, session), _LOW
    if bundle := findings.bundle:
        yield "resamples", bundle if isinstance(bundle, str) else _resamples(bundle, session), _LOW
    figure = _fit(findings, session)
    yield (
        "fit",
        figure,
        (TEXT_WIDTH_MM, 15 + 40 * figure.row_count) if isinstance(figure, EffectPlots) else _WIDE,
    )
    if not isinstance(figure, str) and not isinstance(findings.picture, str):
        first = figure.plots[0] if isinstance(figure, EffectPlots) else figure
        yield "marks of the fit", first.marks_in_words(percent(findings.picture.fit)), _WIDE
    if isinstance(fit := findings.fit, str):
        yield "residuals", fit, _HALF
        return
    outliers = findings.study.shown.outliers_in(fit) or ()
    for diagnostic in findings.diagnostics:
        plot = DiagnosticPlot(session, "Residuals")
        yield "residuals", plot.show_diagnostic(fit, diagnostic, outliers) or plot, _HALF


def _forward(findings: Findings, found: SizeSearch, session: Session) -> Plot:
    plot, statistic = ForwardPlot(session), findings.project.style.statistic
    values = less_median(found.aic) if statistic == "aic" else found.cp if statistic == "cp" else found.aic
    visitor = None if isinstance(findings.trajectory, str) else findings.trajectory
    plot.show_size(found, values, [findings.study.model], visitor)
    return plot


def _sizes(findings: Findings, session: Session) -> Plot | str:
    if isinstance(findings.sizes, str):
        return findings.sizes
    plot = SizesPlot(session)
    return plot.show_sizes(findings.sizes, findings.study.model) or plot


def _outliers(findings: Findings, session: Session) -> Plot | str:
    if isinstance(findings.trace, str):
        return findings.trace
    test, trace = findings.trace
    if not trace:
        return " ".join([rule_summary(test), *test.notes])
    plot = DeletionPlot(session)
    return plot.show_test(test, trace) or plot


def _resamples(bundle: Bundle, session: Session) -> Plot:
    plot = BundlePlot(session, "Resampled curves")
    plot.show_bundle(bundle)
    return plot


def _fit(findings: Findings, session: Session) -> FitPlot | EffectPlots | str:
    if isinstance(picture := findings.picture, str):
        return picture
    shown, outliers = finished_fit(picture), findings.study.shown.outliers_in(picture.fit) or ()
    if picture.effects:
        effects = EffectPlots(session)
        effects.show_effects(picture, shown, outliers)
        return effects
    plot = FitPlot(session, "Fit")
    plot.show_fit(picture, shown, outliers)
    return plot
