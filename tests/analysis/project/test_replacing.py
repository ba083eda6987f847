from dataclasses import replace

import numpy as np

from analysis.fitting.covariance import Covariance
from analysis.model.preparation import ComputedColumn, CorrectCell, Rename
from analysis.model.spec import Term
from analysis.project.replacing import read_again, with_data_of
from analysis.work import Work
from tests.awkward import design_for
from tests.building import project_of

OLD = {"a": [1, 2, 3, 4, 5], "b": [2, 1, 4, 3, 7], "y": [1, 3, 2, 5, 4]}


def analysed():
    project = project_of(OLD)
    edits = (CorrectCell("dose", 2, 2.5), ComputedColumn("b2", "b^2"), Rename("dose", "a"))
    terms = (Term("log(dose)", "forced"), Term("b"), Term("b2"))
    return replace(
        project, edits=edits, seed=9, model=replace(project.model, terms=terms, excluded_rows=(4,))
    )


def test_added_rows_keep_the_whole_analysis():
    longer = project_of({name: [*values, 9] for name, values in OLD.items()})
    replacement = with_data_of(analysed(), longer, Work())
    assert replacement.losses == ()
    assert replacement.project == replace(analysed(), table=longer.table)


def test_a_lost_column_takes_only_what_needs_it():
    replacement = with_data_of(analysed(), project_of({"a": OLD["a"], "y": OLD["y"]}), Work())
    assert replacement.project.edits == (CorrectCell("dose", 2, 2.5), Rename("dose", "a"))
    assert design_for(replacement.project).column_names == ["(constant)", "log(dose)"]
    named = [loss.split(":")[0] for loss in replacement.losses]
    assert named == ["A change to “b2”", "The term “b”", "The term “b2”"]


def test_corrections_and_exclusions_never_pass_to_other_observations():
    reversed_rows = project_of({name: values[::-1] for name, values in OLD.items()})
    replacement = with_data_of(analysed(), reversed_rows, Work())
    assert replacement.project.model.excluded_rows == ()
    assert not any(isinstance(edit, CorrectCell) for edit in replacement.project.edits)
    assert "row 2" in replacement.losses[0] and "row 4" in replacement.losses[1]


def test_a_column_that_became_words_is_no_response():
    replacement = with_data_of(project_of(OLD), project_of(OLD | {"y": list("uvuvu")}), Work())
    assert replacement.project.model.response == ""
    assert "The response “y”" in replacement.losses[0]


def test_an_unrelated_table_gets_fresh_roles():
    other = project_of({"p": [1, 2, 3], "q": [3, 1, 2]})
    replacement = with_data_of(analysed(), other, Work())
    assert replacement.project.model == other.model
    assert "explains “q” by p" in replacement.losses[-1]


def test_reading_again_guesses_untouched_roles_anew():
    misread = project_of(OLD | {"y": ["1,5", "3,5", "2,5", "5,5", "4,5"]})
    assert misread.model.response == "b"
    replacement = read_again(misread, project_of(OLD), Work())
    assert (replacement.project.model.response, replacement.losses) == ("y", ())


def test_options_that_name_lost_terms_or_old_rows_are_dropped():
    project = project_of(OLD)
    forward = replace(project.forward, skip=("a", "a;b"))
    fit = replace(project.fit, covariance=Covariance("v.csv", np.eye(5).tobytes()))
    other = project_of({"a": OLD["a"], "y": OLD["y"][::-1]})
    replacement = with_data_of(replace(project, forward=forward, fit=fit), other, Work())
    assert (replacement.project.forward.skip, replacement.project.fit.covariance) == (("a",), None)
    assert "“a;b”" in replacement.losses[1] and "v.csv" in replacement.losses[2]
