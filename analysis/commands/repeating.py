"""The command line that repeats an analysis. Each candidate is parsed back, and offered only if it does."""

import importlib
import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.commands import COMMANDS
from analysis.commands.command import Command
from analysis.commands.flags import flags_of
from analysis.commands.runner import parse_arguments, with_arguments
from analysis.curves.options import CurveOptions
from analysis.data.options import ReadOptions
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.model.exclusion import with_excluded
from analysis.model.preparation import prepare
from analysis.model.spec import ModelSpec, Term
from analysis.options import SWITCH, Settings
from analysis.project.examples import PREFIX
from analysis.project.opening import open_source
from analysis.project.project import Project
from analysis.project.storage import is_project
from analysis.study import Study
from analysis.work import Work

CURVE = "curve"  # in place of a command's name: `fit`, of the user's curve or else of the recommended one
_LONGEST_LINE = 8_000  # cmd.exe takes 8,191 characters
_PLAIN_ON_WINDOWS = re.compile(r"[A-Za-z0-9_:\\/.-]+")
_SPECIAL_INSIDE_QUOTES = re.compile(r'["$`%!“”„]|\\\Z|\A\Z')  # to cmd.exe, or to PowerShell


def command_line(
    name: str, project: Project, sources: Sequence[str], windows: bool, work: Work
) -> str | None:
    """The line for the first of the `sources` from which flags can reach the project, if there is one."""
    name = "fit" if name == CURVE else name
    module, _ = COMMANDS[name]
    command: Command = importlib.import_module(module).COMMAND
    if not project.model.weights:  # the window remembers a kind that no longer applies
        project = replace(project, model=replace(project.model, weight_kind=ModelSpec.weight_kind))
    for source in sources:
        for words in _repeating(name, command, project, source, work):
            if line := shell_line(["forwardfit", name, *words], windows):
                return line
    return None


def project_for(name: str, study: Study, project: Project) -> Project:
    """The project in which this command gives what the study shows. `project` is its own, or much like it."""
    found, spec = study.recommendation, project.model
    project = replace(project, curve=CurveOptions()) if name == "fit" else project
    is_answer = name == "monitor" or study.without_outliers
    if name == CURVE and not (project.curve.chosen or study.without_outliers):
        raise InputError(
            "The command fits the recommended curve without its outliers. Show it so, and copy again."
        )
    if name in ("recommend", "outliers", CURVE) or (
        found and spec.form == "auto" and is_answer and (name != "fit" or study.model == found.model)
    ):
        return project
    if found and not found.errors.is_plain:
        raise InputError(
            f"These rows are weighted by the recommendation's law of errors, which “{name}” cannot be told. "
            "Copy the recommendation's command instead."
        )
    design, spec = study.design, replace(found.spec if found else spec, form="given", response_before="")
    if name == "fit":  # on the rows that the whole library left
        terms = tuple(map(Term, design.texts(study.model) or ["1"]))
        rows = tuple(design.without(study.left_out).rows_dropped.tolist())
        spec = replace(spec, terms=terms, intercept=design.intercept, excluded_rows=rows)
    elif name == "rank" and found and study.without_outliers:
        spec = with_excluded(spec, found.outliers, True, design.table)
    return replace(project, model=replace(spec, terms=tuple(Term(t.text, t.state) for t in spec.terms)))


def shell_line(words: list[str], windows: bool) -> str | None:
    """None if the words cannot be pasted safely. On Windows, one line must suit both of its shells."""
    if any(not word.isprintable() or (windows and _SPECIAL_INSIDE_QUOTES.search(word)) for word in words):
        return None
    if windows:
        line = " ".join(word if _PLAIN_ON_WINDOWS.fullmatch(word) else f'"{word}"' for word in words)
    else:
        line = shlex.join(words)
    return line if len(line) <= _LONGEST_LINE else None


def _repeating(name: str, command: Command, project: Project, source: str, work: Work) -> Iterator[list[str]]:
    holds_settings = source.startswith(PREFIX) or is_project(Path(source))
    reading = ReadOptions() if is_project(Path(source)) else project.reading
    try:
        opened = open_source(source, reading, work)
    except InputError:  # moved or changed since
        return
    if opened.edits != project.edits or not _same_table(opened.table, project.table):
        return
    table = prepare(project.table, project.edits, work)
    bare = [source, *_flags(reading)]
    sections = (getattr(project, section) for section in command.sections)
    flags, terms = _flags(*sections, project), _flags(terms=project.model.active_terms)
    # A form is found among the table's own columns, which then need not be named.
    shorter = [bare] if holds_settings else [[*bare, *flags]] * (project.model.form == "auto")
    for words in (*shorter, [*bare, *flags, *terms * (not _fits_own_curve(project, command))]):
        try:
            arguments = parse_arguments(name, command, words)
            reached = with_arguments(opened, table, command, arguments)
        except InputError:
            continue
        reached = (
            replace(reached, curve=CurveOptions()) if arguments.term else reached
        )  # terms displace a curve
        if _what_counts(reached, command) == _what_counts(project, command):
            yield words


def _flags(*groups: Settings, terms: Sequence[Term] = ()) -> list[str]:
    words = [word for group in groups for word in flags_of(group)]
    words += [word for term in terms for word in ("--term", term.text)]
    words += [word for term in terms if term.state == "forced" for word in ("--force", term.text)]
    options = (option for group in groups for option in group.options().values())
    return _joined(words, {option.flag for option in options if option.kind is SWITCH})


def _joined(words: list[str], switches: Collection[str | None]) -> list[str]:
    """Attach a value such as -x to its flag, or it would be taken for another."""
    joined, remaining = [], iter(words)
    for flag in remaining:
        if flag in switches:
            joined.append(flag)
        else:
            value = next(remaining)
            joined += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
    return joined


def _fits_own_curve(project: Project, command: Command) -> bool:
    return "curve" in command.sections and project.curve.chosen


def _what_counts(project: Project, command: Command) -> list[object]:
    model = replace(project.model, terms=project.model.active_terms, label=None)
    if _fits_own_curve(project, command):
        model = replace(model, terms=(), form="given", response_before="")
    return [project.seed, model, *(getattr(project, name) for name in command.sections if name != "model")]


def _same_table(first: Table, second: Table) -> bool:
    return first.names == second.names and all(
        (a.kind, a.levels) == (b.kind, b.levels) and np.array_equal(a.values, b.values, equal_nan=True)
        for a, b in zip(first.columns, second.columns, strict=True)
    )
