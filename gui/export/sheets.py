"""Copying and exporting tables. A table is named by the function that makes it, which runs on the worker."""

import html
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QLocale, QStringListModel
from PySide6.QtGui import QGuiApplication

from analysis.arrays import Ints
from analysis.export.tables import KINDS, clipboard_text, defused, write_sheet
from analysis.sheet import Field, Sheet
from analysis.work import Work
from gui.export import delivery
from gui.frame import Frame
from gui.widgets.sheet_view import SheetView


class Wanted(NamedTuple):
    title: str
    make: Callable[..., Sheet]  # of the inputs and `work`
    inputs: tuple[Any, ...]


def export_sheet(frame: Frame, wanted: Wanted) -> None:
    delivery.to_file(frame, wanted.title, KINDS, _write, wanted)


def copy_sheet(frame: Frame, wanted: Wanted) -> None:
    delivery.to_clipboard(frame, wanted.title, _text, wanted, QLocale.system().decimalPoint())


def copy_for_reading(frame: Frame, view: SheetView) -> None:
    """Rounded as on the screen, and as a table that a word processor takes whole. For short tables."""
    # Made by Qt: one made in Python crashes the program's exit if it is still on the clipboard.
    fields, maker = view.cells.sheet.fields, QStringListModel([""])
    content = maker.mimeData([maker.index(0)])
    content.clear()
    lines = [[defused(field.heading) for field in fields]]
    for row in view.cells.order.tolist():
        lines.append([defused(field.text(row)) if field.is_text else field.text(row) for field in fields])
    cells = ("".join(f"<td>{html.escape(cell)}</td>" for cell in line) for line in lines)
    content.setHtml(f"<table>{''.join(f'<tr>{each}</tr>' for each in cells)}</table>")
    content.setText("\n".join("\t".join(" ".join(cell.split()) for cell in line) for line in lines))
    QGuiApplication.clipboard().setMimeData(content)
    frame.session.announced.emit(f"Copied: {view.accessibleName()}. Paste it into your document.")


def as_shown(view: SheetView, only_selected: bool) -> Wanted:
    """In the view's order. With no row selected, all of them."""
    order, selection = view.cells.order, view.selectionModel().selection()
    chosen = np.zeros(len(order), dtype=bool)
    for span in map(selection.at, range(selection.count() * only_selected)):
        chosen[span.top() : span.bottom() + 1] = True
    return Wanted(
        view.accessibleName(), _rows_of, (view.cells.sheet, order[chosen] if chosen.any() else order)
    )


def _rows_of(sheet: Sheet, indices: Ints, _: Work) -> Sheet:
    def picked(field: Field) -> Field:
        if isinstance(field.values, np.ndarray):
            return Field(field.heading, field.values[indices])
        return Field(field.heading, [field.values[index] for index in indices.tolist()])

    return Sheet(sheet.title, list(map(picked, sheet.fields)))


def _write(wanted: Wanted, path: Path, work: Work) -> None:
    write_sheet(wanted.make(*wanted.inputs, work.part()), path, work)


def _text(wanted: Wanted, decimal_mark: str, work: Work) -> str:
    return clipboard_text(wanted.make(*wanted.inputs, work.part()), decimal_mark, work)
