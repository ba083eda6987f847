from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.driving import action
from tests.random_projects import changes, projects


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(project=projects(), data=st.data())
def test_random_edits_undo_back_to_the_start_and_redo_to_the_end(window, project, data):
    document = window.session.document
    document.open(project)
    states = [project]
    for _ in range(data.draw(st.integers(1, 8))):
        document.edit(f"Step {len(states)}", **data.draw(changes(document.project)))
        states += [document.project] * (document.project != states[-1])
    for step in reversed(range(1, len(states))):
        action(window, f"Undo Step {step}").trigger()
        assert document.project == states[step - 1]
    assert not document.history.canUndo() and not window.isWindowModified()
    for step in range(1, len(states)):
        action(window, f"Redo Step {step}").trigger()
        assert document.project == states[step]
