"""From a part of the verdict to what it rests on."""

from analysis.model.library import with_form_found
from analysis.recommendation.verdict import Topic
from gui.session import Session

OUTLIERS, TRANSFORM, VERDICT = "Outliers", "Transform", "Verdict"


def show_evidence(session: Session, topic: Topic) -> None:
    if not (recommendation := session.recommending.complete):
        return
    if topic is Topic.BETTER_FORM:
        session.document.edit(
            "Find the Form", model=with_form_found(recommendation.spec, recommendation.design.table)
        )
        return
    models = {
        Topic.MODEL: [recommendation.model],
        Topic.ALL_ROWS: [recommendation.all_rows_model],
        Topic.RUNNERS_UP: [*recommendation.runners_up, recommendation.model],
    }
    rows = {Topic.OUTLIERS: recommendation.outliers, Topic.ALL_ROWS: recommendation.responsible}
    if topic in models:
        session.selection.set_models(map(recommendation.design.texts, models[topic]))
        session.selection.set_without_outliers(topic is not Topic.ALL_ROWS)
    if topic in rows:
        session.selection.set_rows(rows[topic])
    session.view_wanted.emit(OUTLIERS if topic is Topic.OUTLIERS else VERDICT)
