"""The project file: a zip of one JSON document and the table's numbers. See docs/project-format.md."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import IO, Any, get_type_hints

import msgspec

from analysis import __version__, limits
from analysis.errors import InputError
from analysis.project.atomic import replacing
from analysis.project.project import Project
from analysis.project.stored_table import StoredTable, describe_table, load_table, write_values
from analysis.work import Work

SUFFIX = ".ffit"
FORMAT = 1

_DOCUMENT = "project.json"
_VALUES = "values.f64"
_SETTINGS = [field.name for field in fields(Project) if field.name != "table"]
_ENCODER = msgspec.json.Encoder(enc_hook=lambda numpy_scalar: numpy_scalar.item())
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError, RuntimeError)


class _Stamp(msgspec.Struct):
    """What every format, past and future, begins with."""

    format: int
    version: str


class _Document(_Stamp):
    settings: dict[str, Any]
    table: StoredTable


class _Newer(Exception):
    """Holds the version that wrote the file."""


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def check_project_path(path: Path) -> None:
    """No data file has a project's suffix, so this keeps a save from ever replacing one."""
    if not is_project(path) or not is_project(Path(os.path.realpath(path))):
        raise InputError(
            f"Cannot save the project as “{path}”: the name must end in {SUFFIX}, and not link to other data."
        )


def save_project(project: Project, path: Path, compressed: bool = True) -> None:
    check_project_path(path)
    settings = {name: getattr(project, name) for name in _SETTINGS}
    document = _Document(FORMAT, __version__, settings, describe_table(project.table))
    method = zipfile.ZIP_DEFLATED if compressed else zipfile.ZIP_STORED
    with replacing(path) as file, zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        with archive.open(_DOCUMENT, "w") as member:
            member.write(msgspec.json.format(_ENCODER.encode(document)))
        with archive.open(_VALUES, "w") as member:
            write_values(project.table, member)


def load_project(path: Path, work: Work) -> Project:
    try:
        with path.open("rb") as file:
            return _load(file, work)
    except OSError as error:
        reason = error.strerror or str(error)
    except _Newer as newer:
        reason = f"it was saved by a newer ForwardFit ({newer}). This is {__version__}; update it"
    except _BROKEN_ZIP:
        reason = "it is damaged or cut off, or is no ForwardFit project. Open another copy, or the data file"
    except (msgspec.DecodeError, ValueError) as error:
        reason = f"it is damaged ({error}). Open another copy, or the data file"
    except InputError as error:
        reason = str(error).removesuffix(".")
    raise InputError(f"Cannot open the project “{path.name}”: {reason}.")


def _load(file: IO[bytes], work: Work) -> Project:
    with zipfile.ZipFile(file) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
        limits.refuse_above(
            limits.UNPACKED_BYTES, sum(sizes.values()), "bytes in it once unpacked", "Use a smaller table."
        )
        if _DOCUMENT not in sizes:
            raise zipfile.BadZipFile
        with archive.open(_DOCUMENT) as member:
            text = member.read(sizes[_DOCUMENT])
        stamp = msgspec.json.decode(text, type=_Stamp)
        if stamp.format > FORMAT:
            raise _Newer(stamp.version)
        document = msgspec.json.decode(text, type=_Document)
        settings = _settings(document)
        if _VALUES not in sizes:
            raise ValueError("the table's numbers are missing")
        with archive.open(_VALUES) as member:
            return Project(table=load_table(document.table, member, sizes[_VALUES], work), **settings)


def _settings(document: _Document) -> dict[str, Any]:
    """A setting that the file lacks takes its default. One that is unknown here could change the numbers."""
    types, stored = get_type_hints(Project), document.settings
    if "name" not in stored:
        raise ValueError("the table has no name")
    settings = {name: msgspec.convert(stored[name], types[name]) for name in _SETTINGS if name in stored}
    if unknown := next(_lost_keys(stored, msgspec.to_builtins(settings)), None):
        raise _Newer(f"{document.version}, with the setting “{unknown}”")
    return settings


def _lost_keys(stored: Any, understood: Any) -> Iterator[str]:
    if isinstance(stored, dict):
        for key, value in stored.items():
            yield from _lost_keys(value, understood[key]) if key in understood else [key]
    elif isinstance(stored, list):
        for pair in zip(stored, understood, strict=True):
            yield from _lost_keys(*pair)
