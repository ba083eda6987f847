"""From a part of the verdict to what it rests on."""

from analysis.curves.options import CurveOptions
from analysis.model.library import with_form_found
from analysis.recommendation.verdict import Topic
from gui.session import Session

OUTLIERS, RUNNERS_UP, HOW_SURE = "Outliers", "Runners-up", "How Sure"


def show_recommended(session: Session) -> None:
    """A curve of the user's would stand in its place, so it goes, unless a selected model was hiding it."""
    if session.shows_curve and session.project and session.project.curve.chosen:
        session.document.edit("Remove Curve", curve=CurveOptions(readings=session.project.curve.readings))
    session.selection.set_models(())
    session.selection.set_step(None)
    session.selection.set_without_outliers(True)


def show_evidence(session: Session, topic: Topic) -> None:
    if not (found := session.recommending.complete):
        return
    selection, texts = session.selection, found.design.texts
    match topic:
        case Topic.BETTER_FORM:
            session.document.edit("Find the Form", model=with_form_found(found.spec, found.design.table))
        case Topic.MODEL:
            selection.set_models(
                [texts(found.model)] if session.project and session.project.curve.chosen else ()
            )
            selection.set_without_outliers(True)
            session.view_wanted.emit("Parameters" if session.shows_curve else "Coefficients")
        case Topic.OUTLIERS:
            selection.set_rows(found.outliers)
            session.view_wanted.emit(OUTLIERS)
        case Topic.ALL_ROWS:
            selection.set_models([texts(found.all_rows_model)])
            selection.set_without_outliers(False)
            selection.set_rows(found.responsible)
            session.view_wanted.emit(OUTLIERS)
        case Topic.RUNNERS_UP:
            session.view_wanted.emit(RUNNERS_UP)
        case Topic.SUPPORT | Topic.HELD_OUT:
            if topic is Topic.SUPPORT and (checks := session.checking.value) and checks.fragile:
                selection.set_rows(checks.fragile[0][1])
            session.view_wanted.emit(HOW_SURE)
