"""Turning whatever the user names into a project."""

from pathlib import Path

from analysis.data.options import ReadOptions
from analysis.data.reading import read_table
from analysis.project.examples import PREFIX, find_example
from analysis.project.project import Project
from analysis.work import Work


def open_source(source: str, reading: ReadOptions, work: Work) -> Project:
    """Open a data file, a project file or `example:NAME`. A data file's model is left for `with_defaults`."""
    if source.startswith(PREFIX):
        example = find_example(source.removeprefix(PREFIX))
        return example.applied_to(open_source(str(example.path), ReadOptions(), work))
    path = Path(source)
    return Project(name=path.name, table=read_table(path, reading, work), reading=reading)
