"""The project file."""

from pathlib import Path

from analysis.project.project import Project


def save_project(project: Project, path: Path) -> None:
    raise NotImplementedError
