import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from analysis.errors import InputError
from analysis.work import Work
from gui.export.figures import image_of, record, write_figure
from gui.export.svg import svg_bytes
from gui.plots.marks import Line
from gui.plots.plot import Plot
from tests.awkward import NAMES
from tests.gui.bare import bare_window

SVG = "{http://www.w3.org/2000/svg}"
ORIGIN = 1e9  # data this far from zero loses its shape in six digits


@pytest.fixture
def plot(application, tmp_path):
    with bare_window(tmp_path) as frame:
        frame.session.theme.set_mode("dark")
        plot = Plot(frame.session, NAMES[0])
        frame.setCentralWidget(plot)
        application.processEvents()
        x = ORIGIN + np.arange(5.0)
        plot.set_labels(*NAMES[:3])
        plot.set_frame((x[0], x[-1]), (0, 10))
        plot.show_lines([line := Line(x, np.full(5, 5.0), "#ff0000", 3, label=NAMES[3])])
        plot.show_legend([line])
        plot.show_points(x[1:4], np.array([1.0, 2, 3]), "#0000ff")
        yield plot
        frame.session.theme.set_mode("light")


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def test_a_png_has_the_size_asked_for_on_white_with_lines_to_scale(plot, tmp_path):
    shown, drawing = plot.size(), record(plot, 127, 76.2)
    write_figure(drawing, 400, tmp_path / "f.png", Work())
    image = QImage(str(tmp_path / "f.png"))
    assert image.size() == QSize(2000, 1200) and round(image.dotsPerMeterX() * 0.0254) == 400
    assert (pixels(image) == 255).all(axis=2).mean() > 0.9
    thickness = (abs(pixels(image)[:, 1500] - [255, 0, 0]).sum(axis=1) < 255).sum()
    assert thickness == pytest.approx(3 * 400 / drawing.pixels_per_inch, abs=1)
    assert plot.size() == shown and plot.backgroundBrush().color().lightness() < 50


def test_an_svg_is_vector_with_names_as_text_and_looks_like_the_png(plot):
    drawing = record(plot, 127, 76.2)
    root = ElementTree.fromstring(content := svg_bytes(drawing))
    assert root.get("width") == "127.00mm"
    assert {each.tag.removeprefix(SVG) for each in root.iter()} == {
        "defs",
        "svg",
        "title",
        "rect",
        "clipPath",
        "g",
        "path",
        "text",
    }
    words = "".join(text.text for text in root.iter(SVG + "text"))
    assert all(name in words for name in NAMES)
    assert sum(path.get("fill") == "#0000ff" for path in root.iter(SVG + "path")) == 3

    expected = image_of(drawing, 100, Work())
    drawn = QImage(expected)
    with QPainter(drawn) as painter:
        QSvgRenderer(content).render(painter, QRectF(drawn.rect()))
    assert (abs(pixels(drawn) - pixels(expected)).max(axis=2) > 100).mean() < 0.003


def test_a_pdf_is_vector_at_the_size_asked_for(plot, tmp_path):
    write_figure(record(plot, 127, 76.2), 300, path := tmp_path / "f.pdf", Work())
    assert re.search(rb"/MediaBox \[0 0 360(\.0*)? 216(\.0*)?\]", path.read_bytes())
    assert b"/Subtype /Image" not in path.read_bytes()
    if shutil.which("pdftotext"):
        text = subprocess.check_output(["pdftotext", path, "-"]).decode()
        assert all(name in text for name in NAMES[:3])


def test_a_crowd_of_points_stays_a_small_file(plot):
    random = np.random.default_rng(1)
    plot.show_points(ORIGIN + 4 * random.random(100_000), 10 * random.random(100_000), "#0000ff")
    content = svg_bytes(record(plot, 85, 60))
    assert b"<image" in content and len(content) < 100_000


def test_a_huge_picture_is_refused(plot):
    with pytest.raises(InputError, match="Lower the size"):
        image_of(record(plot, 600, 600), 1200, Work())
