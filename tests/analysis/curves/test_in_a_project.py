from dataclasses import replace

import pytest

from analysis.curves.options import CurveOptions
from analysis.project.renaming import changes_for_rename
from analysis.project.replacing import with_data_of
from analysis.work import Work
from tests.analysis.curves.laws import study_of
from tests.building import project_of

COLUMNS = {"k": [1, 2, 3, 4] * 2, "g": list("aaaabbbb"), "y": [1, 3, 4, 9, 2, 5, 9, 15]}
CURVE = CurveOptions(formula="{a}*exp({k=0.5}*k)", group="g", shared=("k",))


@pytest.mark.parametrize(("old", "new"), [("k", "time (s)"), ("g", "batch no.")])
def test_renaming_a_column_leaves_the_curve_and_its_parameters_as_they_were(old, new):
    study = study_of(COLUMNS, CURVE)
    changes = changes_for_rename(study.project, old, new, study.table)
    renamed = replace(study, project=replace(study.project, **changes))
    before, after = (each.get(each.fitting_curve()) for each in (study, renamed))
    assert (after.names, after.sse) == (before.names, before.sse)


@pytest.mark.parametrize(
    ("lost", "left"), [("g", replace(CURVE, group=None, shared=())), ("k", CurveOptions()), (None, CURVE)]
)
def test_new_data_keep_as_much_of_the_curve_as_fits_them(lost, left):
    source = project_of({name: values for name, values in COLUMNS.items() if name != lost})
    replacement = with_data_of(study_of(COLUMNS, CURVE).project, source, Work(1))
    assert replacement.project.curve == left
    assert any("curve" in loss for loss in replacement.losses) == bool(lost)
