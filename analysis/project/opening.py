"""Turning whatever the user names into a project."""

import os
from pathlib import Path

from analysis.data.options import ReadOptions
from analysis.data.reading import read_table
from analysis.errors import InputError
from analysis.project.examples import PREFIX, find_example
from analysis.project.project import Project
from analysis.project.storage import is_project, load_project
from analysis.work import Work


def open_source(source: str, reading: ReadOptions, work: Work) -> Project:
    """Open a data file, a project file or `example:NAME`. A data file's model is left for `with_defaults`."""
    if source.startswith(PREFIX):
        example = find_example(source.removeprefix(PREFIX))
        return example.applied_to(open_source(str(example.path), reading, work))
    path = Path(source)
    if not is_project(path):
        name = os.fsencode(path.name).decode(errors="replace")  # a file's name need not be valid text
        return Project(name=name, table=read_table(path, reading, work), reading=reading)
    if reading != ReadOptions():
        raise InputError(
            "A project holds its table already read. Leave out the flags that settle how a file is read, "
            "or name the data file instead."
        )
    return load_project(path, work)
