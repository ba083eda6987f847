"""The columns as other programs find them in the user's file."""

import contextlib
import itertools
import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from analysis.data.table import Column, ColumnKind, Table
from analysis.export.tables import defused
from analysis.model.evaluation import days_of
from analysis.model.preparation import per_row
from analysis.project.project import Project


def file_columns(project: Project, table: Table) -> dict[str, Column]:
    """With the prepared `table`'s names and corrections. A number treated as a category is a number again."""
    columns = {}
    for column, read in itertools.zip_longest(table.columns, project.table.columns):
        if column.has_levels and (read is None or not read.has_levels):
            kind: ColumnKind = read.kind if read else "number"
            with contextlib.suppress(ValueError):  # a cell was corrected to a word
                numbers = [level_number(level, kind) for level in column.levels]
                values = per_row(column, numbers)
                if read:  # a level's name has only 15 digits
                    values = np.where(np.isclose(values, read.values, 1e-14, 0), read.values, values)
                column = Column(column.name, kind, values)
        if read and read.kind == column.kind:
            column = replace(column, written=read.written)
        if read and column.has_levels:
            column = replace(column, spellings=read.spellings)
        columns[column.name] = column
    return columns


def level_number(level: str, kind: ColumnKind) -> float:
    return days_of(level) if kind == "date" else float(level)


def spellings(column: Column) -> dict[str, list[str]]:
    """For each level, the texts that stand for it: in the file, and after another program has read that."""
    meanings = defaultdict(set)
    for text, level in (*((level, level) for level in column.levels), *column.spellings):
        others = [text, defused(text)]
        if text.upper() in ("TRUE", "FALSE"):
            others += [text.upper(), text.title(), str(int(text.upper() == "TRUE"))]
        elif re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", text):  # such as the postcode 08123
            others += [repr(float(text)), repr(float(text)).removesuffix(".0")]
        for other in others:
            meanings[other].add(level)
    found = {level: [level] for level in column.levels}
    for text, (level, *rivals) in meanings.items():
        if not rivals and text not in found and level in found:
            found[level].append(text)
    return found
