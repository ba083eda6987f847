"""A drawing as SVG: paths and real text, in a form that every reader draws alike."""

import base64
import itertools
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from PySide6.QtCore import QBuffer, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainterPath, QPen, QTransform

from gui.export.drawing import Drawing, Mark, Shading, Shape, Words

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_COMMANDS = {
    QPainterPath.ElementType.MoveToElement: "M",
    QPainterPath.ElementType.LineToElement: "L",
    QPainterPath.ElementType.CurveToElement: "C",
    QPainterPath.ElementType.CurveToDataElement: " ",
}


def svg_bytes(drawing: Drawing) -> bytes:
    (width, height), box = drawing.inches, f"0 0 {drawing.size.width()} {drawing.size.height()}"
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=box)
    root.attrib |= {"width": f"{25.4 * width:.2f}mm", "height": f"{25.4 * height:.2f}mm"}
    root.attrib |= {"xmlns:xlink": "http://www.w3.org/1999/xlink", "xml:space": "preserve"}
    root.attrib |= {"stroke-linejoin": "round"}
    SubElement(root, "title").text = _NOT_XML.sub(" ", drawing.title)
    clips = SubElement(root, "defs")
    SubElement(root, "rect", _box(QRectF(QPointF(), drawing.size)), fill="#ffffff")
    for number, (clip, marks) in enumerate(itertools.groupby(drawing.marks, lambda mark: _box(mark.clip))):
        SubElement(SubElement(clips, "clipPath", id=f"clip{number}"), "rect", clip)
        SubElement(root, "g", {"clip-path": f"url(#clip{number})"}).extend(map(_element, marks))
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _element(mark: Mark) -> Element:
    match mark:
        case Shape():
            filled = mark.brush.style() != Qt.BrushStyle.NoBrush
            fill = _paint("fill", mark.brush.color()) if filled else {"fill": "none"}
            return Element("path", {"d": _outline(mark.path)} | fill | _stroke(mark.pen))
        case Words():
            font = {
                "font-family": f"'{mark.font.family()}', sans-serif",
                "font-size": str(mark.font.pixelSize()),
            }
            font |= {"font-weight": "bold"} if mark.font.bold() else {}
            text = Element("text", font | _paint("fill", mark.colour), transform=_matrix(mark.place))
            text.text = _NOT_XML.sub(" ", mark.text)
            return text
        case Shading():
            link = "data:image/png;base64," + base64.b64encode(png_bytes(mark.image)).decode()
            attributes = _box(QRectF(mark.image.rect())) | {
                "xlink:href": link,
                "image-rendering": "optimizeSpeed",
            }
            return Element("image", attributes, transform=_matrix(mark.place))


def _outline(path: QPainterPath) -> str:
    elements = map(path.elementAt, range(path.elementCount()))
    return "".join(f"{_COMMANDS[each.type]}{each.x:.2f},{each.y:.2f}" for each in elements)


def _paint(use: str, colour: QColor) -> dict[str, str]:
    opacity = {f"{use}-opacity": f"{colour.alphaF():.3f}"} if colour.alpha() < 255 else {}
    return {use: colour.name()} | opacity


def _stroke(pen: QPen) -> dict[str, str]:
    if pen.style() == Qt.PenStyle.NoPen:
        return {}
    stroke = _paint("stroke", pen.color()) | {"stroke-width": f"{pen.widthF():.3g}"}
    if pen.style() != Qt.PenStyle.SolidLine:
        stroke["stroke-dasharray"] = " ".join(f"{part * pen.widthF():.3g}" for part in pen.dashPattern())
    if pen.capStyle() != Qt.PenCapStyle.FlatCap:
        stroke["stroke-linecap"] = "round" if pen.capStyle() == Qt.PenCapStyle.RoundCap else "square"
    return stroke


def _box(area: QRectF) -> dict[str, str]:
    sides = (area.x(), area.y(), area.width(), area.height())
    return {name: f"{side:.2f}" for name, side in zip(("x", "y", "width", "height"), sides, strict=True)}


def _matrix(place: QTransform) -> str:
    entries = (place.m11(), place.m12(), place.m21(), place.m22(), place.dx(), place.dy())
    return f"matrix({' '.join(f'{entry:.6g}' for entry in entries)})"
