"""A report as plain parts, and its HTML. The template escapes all plain text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files

import jinja2

from analysis.sheet import Sheet


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: str = ""  # "verdict", "note" or "reference"


@dataclass(frozen=True)
class Typeset:
    html: str  # from `typeset`, which has escaped every name


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class TablePart:
    caption: str
    sheet: Sheet


@dataclass(frozen=True)
class Figure:
    caption: str
    pictures: Sequence[int]  # indices into the drawings that go with the document


Part = Paragraph | Typeset | Bullets | TablePart | Figure


@dataclass(frozen=True)
class Section:
    heading: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    sections: Sequence[Section]


def html_of(document: Document, source_of: Callable[[int], str], for_qt: bool = False) -> str:
    """`source_of` gives a picture's address. Qt's typesetter, which makes the PDF, knows little CSS."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["kind"] = lambda part: type(part).__name__
    template = environment.from_string((files("resources") / "report.html.j2").read_text("utf-8"))
    return template.render(document=document, source_of=source_of, for_qt=for_qt)
