"""`forwardfit inspect`: how a file is read."""

import argparse
from typing import Any

from analysis.commands.command import Command, Output, Request
from analysis.commands.printing import text_table
from analysis.data.sheets import columns_sheet, values_sheet
from analysis.data.table import Column, Table
from analysis.wording import count


def _run(request: Request) -> Output:
    table, with_values = request.table, request.arguments.values
    return Output(
        lambda: {"rows": table.row_count, "columns": [_fields(c, with_values) for c in table.columns]},
        lambda: _text(table, with_values),
    )


def _fields(column: Column, with_values: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "name": column.name,
        "kind": column.kind,
        "missing": column.missing,
        "identifier": column.identifier,
    }
    if column.kind == "category":
        fields["levels"] = column.levels
    if with_values:
        cells = map(column.cell, range(len(column.values)))
        fields["values"] = column.values if column.kind == "number" else list(cells)
    return fields


def _text(table: Table, with_values: bool) -> str:
    sheets = [columns_sheet(table), *([values_sheet(table, table.row_count)] if with_values else [])]
    size = f"{count(table.row_count, 'row')}, {count(len(table.columns), 'column')}"
    return "\n\n".join([size, *map(text_table, sheets)])


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--values", action="store_true", help="Also print every value.")


COMMAND = Command(_run, sections=(), add_arguments=_add_arguments)
