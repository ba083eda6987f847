import csv
import io

import numpy as np
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtWidgets import QApplication, QMenu

from gui.export.figure_dialog import FigureDialog
from gui.export.model_dialog import ModelDialog
from gui.widgets.sheet_view import SheetView
from tests.awkward import NAMES, awkward_columns
from tests.building import project_of, write_csv
from tests.driving import action, control, load, settle, wait_until
from tests.gui.dialogs import answer, dialog_of, pick_file


def entries(window, submenu):
    menu = action(window, submenu).menu()
    menu.aboutToShow.emit()
    return {each.text(): each for each in menu.actions() if each.text()}


def right_click(window, area, text):
    area.setFocus()
    place = QPoint(30, 30)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, area.viewport().mapToGlobal(place))
    QApplication.sendEvent(area.viewport(), event)
    menu = dialog_of(window, QMenu)
    action(menu, text).trigger()
    menu.close()
    settle(window)


def copied(window):
    settle(window)
    return list(csv.reader(io.StringIO(QApplication.clipboard().text()), delimiter="\t"))


def with_an_outlier():
    columns = awkward_columns(80)
    columns["y & <i>z"][6] += 40
    return project_of(columns, excluded_rows=(3,))


def test_every_table_of_results_is_copied_and_saved(window, tmp_path):
    load(window, with_an_outlier())
    offered = entries(window, "Copy Table")
    assert {"Ranking", "Coefficients Without Outliers", "Entering Rows"} < set(offered)
    assert sum("Trajectories of Size" in name for name in offered) == 2
    for name, each in offered.items():
        QApplication.clipboard().clear()
        each.trigger()
        rows = copied(window)
        assert len(rows) > 1 and len({len(row) for row in rows}) == 1, name
        assert not any(cell.startswith(("=", "@")) for row in rows for cell in row), name

    entries(window, "Export Table")["Data with Results…"].trigger()
    pick_file(window, tmp_path / "rows")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "rows.csv").read_text("utf-8-sig"))))
    design, used = window.session.design, [row for row in rows if row["Fitted"]]
    X = design.X[:, design.columns_of(window.session.model)]
    kept = design.rows != 7
    fitted = X @ np.linalg.lstsq(X[kept], design.y[kept])[0]
    np.testing.assert_allclose([float(row["Fitted"]) for row in used], fitted)
    leverages = [float(row["Leverage"]) for row in used if row["Outlier"] == "0"]
    np.testing.assert_allclose(leverages, np.diag(X[kept] @ np.linalg.pinv(X[kept])))
    assert [row["Row"] for row in rows if row["Outlier"] == "1"] == ["7"]
    assert (len(rows), rows[2]["Residual"], rows[2]["'@kind"]) == (80, "", NAMES[2])


def test_an_export_does_not_replace_the_open_file(window, tmp_path):
    path = write_csv(tmp_path / "trial.csv", {"x": [1, 2, 3, 4, 5], "y": [2, 5, 5, 9, 9]})
    before = path.read_bytes()
    window.open_wanted.emit(str(path))
    wait_until(lambda: window.session.project and window.session.project.name == path.name)
    settle(window)
    entries(window, "Export Table")["Coefficients…"].trigger()
    pick_file(window, path.with_suffix(""))
    answer(window, "Replace")
    assert "would replace your data" in answer(window, "OK")
    assert path.read_bytes() == before


def test_a_table_in_a_view_is_copied_as_it_is_sorted_and_selected(window):
    load(window, "ozone")
    view = window.reveal("Coefficients")
    settle(window)
    table = next(each for each in view.findChildren(SheetView) if each.isVisible())
    window.activateWindow()
    wait_until(window.isActiveWindow)
    table.sortByColumn(1, table.horizontalHeader().sortIndicatorOrder().AscendingOrder)
    right_click(window, table, "Copy Table")
    whole = copied(window)
    assert [float(row[1]) for row in whole[1:]] == sorted(table.cells.sheet.fields[1].values)
    table.selectRow(2)
    action(window, "Copy").trigger()
    assert copied(window) == [whole[0], whole[3]]


def test_a_plot_is_copied_by_right_click_and_saved_from_the_menu(window, tmp_path):
    load(window, "ozone")
    plot = window.reveal("Forward plot").plot
    right_click(window, plot, "Copy Figure")
    picture = QApplication.clipboard().image()
    assert picture.width() == round(170 / 25.4 * 300)
    assert plot.describe(QPointF(plot.curves[0].x[-9], plot.curves[0].y[-9]))  # as hovering does
    right_click(window, plot, "Copy Figure")
    assert QApplication.clipboard().image() == picture
    entries(window, "Export Figure")["Effects…"].trigger()
    dialog = dialog_of(window, FigureDialog)
    control(dialog, "Width").setValue(127)
    control(dialog, "Resolution").setValue(100)
    dialog.confirm.click()
    pick_file(window, tmp_path / "fit.png")
    assert QImage(str(tmp_path / "fit.png")).width() == 500


def test_the_copied_function_gives_the_recommended_fit(window):
    load(window, project := with_an_outlier())
    action(window, "Export Model…").trigger()
    dialog = dialog_of(window, ModelDialog)
    control(dialog, "Notation").setCurrentIndex(2)
    assert control(dialog, "Without outliers").isChecked()
    settle(window)
    dialog.confirm.click()
    exec(QApplication.clipboard().text(), namespace := {})
    data = {column.name: list(map(column.cell, range(80))) for column in project.table.columns}
    fit = window.session.recommending.complete.fit
    np.testing.assert_allclose(namespace["predict"](data)[fit.design.rows - 1], fit.fitted)


def test_a_long_r_script_is_shown_in_part_and_copied_whole(window):
    x = np.arange(4000.0)
    load(window, project_of({"x": x, "y": x + np.random.default_rng(1).normal(size=len(x))}))
    action(window, "Export Model…").trigger()
    dialog = dialog_of(window, ModelDialog)
    control(dialog, "Notation").setCurrentIndex(3)
    settle(window)
    shown = dialog.text.toPlainText()
    assert "not shown" in shown and "fit <- lm(" in shown and " 3000," not in shown
    dialog.confirm.click()
    assert " 3000," in QApplication.clipboard().text()
