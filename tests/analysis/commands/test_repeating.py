import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from analysis.commands.repeating import command_line, project_for, shell_line
from analysis.data.options import ReadOptions
from analysis.export.tables import write_sheet
from analysis.fitting.fit import fit_model
from analysis.model.preparation import CorrectCell
from analysis.model.spec import Term, with_defaults
from analysis.project.opening import open_source
from analysis.project.storage import save_project
from analysis.sheet import Field, Sheet
from analysis.step import KeptResults
from analysis.study import Study
from analysis.work import Work
from tests.awkward import NAMES, awkward_columns, design_for
from tests.building import write_csv

MAIN = Path(__file__).parents[3] / "main.py"


def opened(source, **reading):
    project = open_source(str(source), ReadOptions(**reading), Work())
    return (
        project
        if project.model.response
        else replace(project, model=with_defaults(project.model, project.table))
    )


def changed(project, section, **changes):
    return replace(project, **{section: replace(getattr(project, section), **changes)})


def line_for(name, project, *sources, windows=False):
    return command_line(name, project, list(map(str, sources)), windows, Work())


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "it's $my data.xlsx"
    write_sheet(Sheet("", [Field(*column) for column in awkward_columns().items()]), path, Work())
    return path


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_the_command_run_in_a_shell_repeats_the_fit(data):
    terms = (*map(Term, NAMES), Term("-温度^2", "forced"), Term("--温度^3"), Term("@kind", "off"))
    project = changed(
        opened(data, missing=("-999",)), "model", terms=terms, intercept=False, excluded_rows=(2, 3)
    )
    project = changed(project, "fit", errors="hc3")
    design = design_for(project)
    line = line_for("fit", project, data)
    script = f'forwardfit() {{ "{sys.executable}" "{MAIN}" "$@"; }}; {line} --json'
    printed = json.loads(subprocess.check_output(["sh", "-c", script]))
    fit = fit_model(design, design.full_model, project.fit, project.seed, Work())
    assert printed["coefficient_names"] == fit.names
    assert printed["coefficients"] == fit.coefficients.tolist()
    assert printed["standard_errors"] == fit.standard_errors.tolist()


def test_an_untouched_example_needs_no_flags():
    project = opened("example:ozone")
    assert line_for("rank", project, "example:ozone") == "forwardfit rank example:ozone"
    line = line_for("rank", replace(changed(project, "ranking", top=3), seed=4), "example:ozone")
    assert "--top 3" in line and "--seed 4" in line


def only_model(project, design, model):
    study = Study(project, KeptResults(Work()), (design.texts(model),), as_given=True)
    return project_for("fit", study, project)


def test_a_found_form_is_repeated_by_its_flag(tmp_path):
    x = np.linspace(1, 9, 40)
    data = write_csv(tmp_path / "d.csv", {"x": x, "y": np.exp(x + 0.1 * np.sin(9 * x))})
    project = changed(opened(data), "model", form="auto")
    wanted = project_for("fit", Study(project, KeptResults(Work())), project)
    assert line_for("fit", wanted, data) == f"forwardfit fit {data} --response y --form auto"


def test_one_model_is_fitted_on_the_rows_that_the_library_left(data):
    project = changed(opened(data), "model", terms=(Term("温度"), Term("log(温度 + 1.5)")))
    design = design_for(project)
    assert len(design.rows_dropped)
    assert design_for(only_model(project, design, (0,))).rows.tolist() == design.rows.tolist()
    assert design_for(only_model(project, design, ())).X.shape == (design.n, 1)


def test_a_model_without_the_candidate_constant_gets_none(data):
    project = changed(opened(data), "model", terms=(Term("1"), Term("温度")))
    assert design_for(only_model(project, design_for(project), (1,))).column_names == ["温度"]


def test_what_flags_cannot_say_goes_through_the_saved_project(data, tmp_path):
    saved = tmp_path / "p.ffit"
    for project in (
        replace(opened(data), edits=(CorrectCell("温度", 1, 9.0),)),
        changed(opened(data), "model", terms=()),
    ):
        assert line_for("rank", project, data) is None
        save_project(project, saved)
        assert line_for("rank", project, data, saved) == shell_line(["forwardfit", "rank", str(saved)], False)


def test_a_flag_cannot_switch_back_what_a_project_holds(data, tmp_path):
    save_project(changed(opened(data), "model", hierarchy=True), saved := tmp_path / "p.ffit")
    assert line_for("rank", opened(data), saved) is None


def test_a_data_file_that_has_changed_is_not_offered(data):
    project = opened(data)
    changed = data.with_stem("changed")
    write_sheet(Sheet("", [Field(*column) for column in awkward_columns(41).items()]), changed, Work())
    changed.replace(data)
    assert line_for("rank", project, data) is None


def test_windows_gets_only_what_both_of_its_shells_read_alike():
    words = ["forwardfit", r"C:\my data\a.csv", "--term", "x^2", "--term=-x", "<b>&温度", "3,17-20"]
    assert (
        shell_line(words, True)
        == r'forwardfit "C:\my data\a.csv" --term "x^2" "--term=-x" "<b>&温度" "3,17-20"'
    )
    for word in ('a"b', "$x", "%PATH%", "`x y`", "a\nb", "a b\\"):
        assert shell_line(["forwardfit", word], True) is None
