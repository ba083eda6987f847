from dataclasses import replace

from analysis.forward.options import ForwardOptions
from analysis.project.renaming import changes_for_rename
from tests.building import project_of


def test_a_skipped_model_keeps_a_name_with_a_semicolon():
    project = project_of({"a;b": [1, 2], "c": [3, 5], "y": [2, 7]})
    project = replace(project, forward=ForwardOptions(skip=("`a;b`;c",)))
    assert changes_for_rename(project, "a;b", "d", project.table)["forward"].skip == ("d;c",)
