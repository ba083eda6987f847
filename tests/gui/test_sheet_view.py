import pytest

from analysis.sheet import Field, Sheet
from gui.widgets.sheet_view import SheetView
from tests.driving import wait_until


@pytest.fixture
def table(window, qtbot):
    view = SheetView(window.session, "Table", "A table.")
    qtbot.addWidget(view)
    view.resize(400, 300)
    view.show()
    qtbot.waitExposed(view)
    return view


def test_a_long_text_wraps_and_the_numbers_stay_in_sight(table):
    texts = ["short", " + ".join(["a long name"] * 6)]
    table.show_sheet(
        Sheet("", [Field("Term", texts), Field("Coefficient", [2.0, 1.0]), Field("p", [0.1, 0.2])])
    )
    assert table.horizontalHeader().length() <= table.viewport().width()
    short, tall = table.rowHeight(0), table.rowHeight(1)
    assert tall > 1.5 * short
    table.cells.sort(1)
    assert (table.rowHeight(0), table.rowHeight(1)) == (tall, short)
    table.resize(1000, 300)
    wait_until(lambda: table.rowHeight(0) == short)
