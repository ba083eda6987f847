"""Renaming a column wherever a project mentions it."""

from dataclasses import replace

from analysis.data.table import Table
from analysis.model.editing import renamed, with_name
from analysis.project.project import Project


def changes_for_rename(project: Project, old: str, new: str, table: Table) -> dict[str, object]:
    """The project's fields that change, by name. `table` is the prepared table."""
    edits, model = renamed(old, new, project.edits, project.model, table)
    pairs = (entry.rpartition("=") for entry in project.style.short_names)
    short_names = tuple(f"{with_name(term.strip(), old, new, table)} ={name}" for term, _, name in pairs)
    return {"edits": edits, "model": model, "style": replace(project.style, short_names=short_names)}
