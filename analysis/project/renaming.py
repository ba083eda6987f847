"""Renaming a column wherever a project mentions it."""

from dataclasses import replace

from analysis.data.table import Table
from analysis.forward.submodels import terms_in_skip
from analysis.model.editing import renamed, with_name
from analysis.project.project import Project


def changes_for_rename(project: Project, old: str, new: str, table: Table) -> dict[str, object]:
    """The project's fields that change, by name. `table` is the prepared table."""

    def rewrite(term: str) -> str:
        return with_name(term.strip(), old, new, table)

    edits, model = renamed(old, new, project.edits, project.model, table)
    pairs = (entry.rpartition("=") for entry in project.style.short_names)
    style = replace(project.style, short_names=tuple(f"{rewrite(term)} ={name}" for term, _, name in pairs))
    skip = tuple(";".join(map(rewrite, terms_in_skip(entry))) for entry in project.forward.skip)
    formula, x, group = (
        text and rewrite(text) for text in (project.curve.formula, project.curve.x, project.curve.group)
    )
    curve = replace(project.curve, formula=formula, x=x, group=group)
    forward = replace(project.forward, skip=skip)
    return {"edits": edits, "model": model, "style": style, "forward": forward, "curve": curve}
