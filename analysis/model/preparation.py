"""Edits that prepare a table. The user's file is never changed."""

from dataclasses import dataclass

from analysis.data.table import Table
from analysis.work import Work


@dataclass(frozen=True)
class Edit:
    pass


def prepare(table: Table, edits: tuple[Edit, ...], work: Work) -> Table:
    return table
