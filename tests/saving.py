"""Writing files as users do, and reading them back as plain values."""

import zipfile
from xml.sax.saxutils import escape

import xlsxwriter

from analysis.data.options import ReadOptions
from analysis.data.reading import read_pasted, read_table
from analysis.work import Work


def read(source, **options):
    """From a path, or from text."""
    return (read_pasted if isinstance(source, str) else read_table)(source, ReadOptions(**options), Work())


def cells(table):
    return {column.name: list(map(column.cell, range(table.row_count))) for column in table.columns}


def notes(table):
    return " ".join(table.notes)


def write_xlsx(path, sheets, corner=(0, 0)):
    """From {name: rows}. Dates and times get a format that shows them as such."""
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(corner[0] + index, corner[1], row)
    return path


def ods_row(cells, times=1, across=1):
    def cell(value):
        start = f'<table:table-cell table:number-columns-repeated="{across}" office:value-type='
        if isinstance(value, str):
            return f'{start}"string"><text:p>{escape(value)}</text:p></table:table-cell>'
        return f'{start}"float" office:value="{value!r}"/>'

    return (
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(map(cell, cells))}</table:table-row>'
    )


def write_ods(path, rows, manifest=""):
    """From the XML of each row."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "manifest")
    )
    sheet = f'<table:table table:name="Sheet1">{"".join(rows)}</table:table>'
    body = f"<office:spreadsheet>{sheet}</office:spreadsheet>"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "META-INF/manifest.xml", f"<manifest:manifest {spaces}>{manifest}</manifest:manifest>"
        )
        content = (
            f"<office:document-content {spaces}><office:body>{body}</office:body></office:document-content>"
        )
        archive.writestr("content.xml", content)
    return path
