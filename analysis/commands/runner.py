"""Running one command: flags to project, project to output, and failures to an exit status."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, get_type_hints

from analysis.commands.command import Command, Request
from analysis.commands.flags import add_flags, with_flags
from analysis.commands.interrupting import stopped_by_ctrl_c
from analysis.commands.printing import json_bytes, printable, terminal_progress
from analysis.data.options import ReadOptions
from analysis.data.table import Table
from analysis.errors import Cancelled, InputError
from analysis.model.library import with_form_found, with_terms
from analysis.model.roles import with_response
from analysis.model.spec import ModelSpec, Term, with_defaults
from analysis.options import Option, whole
from analysis.project.opening import open_source
from analysis.project.project import Project
from analysis.project.storage import check_project_path, save_project
from analysis.step import KeptResults
from analysis.study import Study
from analysis.wording import OUT_OF_MEMORY, listing
from analysis.work import Work, compute_clock

BAD_INPUT = 2
INTERRUPTED = 130
_MAY_BE_NEGATIVE = {"--term", "--force", "--response", "--weights", "--skip", "--missing"}
_MAY_BE_NEGATIVE |= {"--formula", "--x", "--invert", "--parameter"}
_THREADS = Option("Threads", "How many cores to use. Default: all.", whole(1, 1024), "--threads", False, None)


def run_command(name: str, summary: str, command: Command, words: list[str]) -> int:
    arguments = parse_arguments(name, command, words, summary)
    try:
        threads = None if arguments.threads is None else _THREADS.parse(arguments.threads)
        _THREADS.check(threads)
        work = Work(threads)
        with stopped_by_ctrl_c(work), terminal_progress(work):
            output, status = _answer(command, arguments, work)
    except InputError as error:
        flags = f" See {listing(error.flags)}." if error.flags else ""
        print(f"forwardfit {name}: {printable(str(error))}{flags}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print(f"forwardfit {name}: {OUT_OF_MEMORY}", file=sys.stderr)
        return BAD_INPUT
    except Cancelled:
        return INTERRUPTED
    return _print(name, output) or status


def _print(name: str, output: bytes) -> int:
    try:
        sys.stdout.buffer.writelines([output, b"\n"])
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        print(f"forwardfit {name}: Cannot write the output: {error.strerror}.", file=sys.stderr)
        return BAD_INPUT
    return 0


def parse_arguments(name: str, command: Command, words: list[str], summary: str = "") -> argparse.Namespace:
    return _parser(name, summary, command).parse_args(_attach_values(words))


def with_arguments(
    project: Project, table: Table, command: Command, arguments: argparse.Namespace
) -> Project:
    """The project, overridden by the flags. `table` is its prepared table."""
    sections = {name: with_flags(getattr(project, name), arguments) for name in command.sections}
    sections["model"] = _model(project, arguments, table, command.form)
    return with_flags(replace(project, **sections), arguments)


def _parser(name: str, summary: str, command: Command) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        f"forwardfit {name}", "%(prog)s DATA [options]", summary, allow_abbrev=False
    )
    parser.add_argument("data", metavar="DATA", help="A data file, a project file or example:NAME.")
    if "model" in command.sections:
        repeated: dict[str, Any] = {"action": "append", "default": [], "metavar": "EXPR"}
        parser.add_argument("--term", help="A term of the library. May be repeated.", **repeated)
        parser.add_argument("--force", help="A term that every model must have. May be repeated.", **repeated)
    for section in (*command.sections, "reading"):
        add_flags(parser, get_type_hints(Project)[section])
    command.add_arguments(parser)
    add_flags(parser, Project)
    parser.add_argument("--threads", metavar="N", help=_THREADS.help)
    parser.add_argument("--json", action="store_true", help="Print one JSON object, at full precision.")
    parser.add_argument("--save", metavar="PROJECT", type=Path, help="Also write the project to this file.")
    return parser


def _attach_values(words: list[str]) -> list[str]:
    """Join `--term -x` into `--term=-x`, which argparse would otherwise take for two flags."""
    attached: list[str] = []
    for word in words:
        if attached and attached[-1] in _MAY_BE_NEGATIVE and not word.startswith("--"):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def _answer(command: Command, arguments: argparse.Namespace, work: Work) -> tuple[bytes, int]:
    if arguments.save:
        check_project_path(arguments.save)
    project = open_source(arguments.data, with_flags(ReadOptions(), arguments), work.part())
    started = compute_clock()
    results = KeptResults(work)
    table = Study(project, results).table
    project = with_arguments(project, table, command, arguments)
    as_given = project.model.form == "given" and not command.shows_answer
    request = Request(
        Study(project, results, as_given=as_given, screened=command.needs_full_model), arguments, work
    )
    output = command.run(request)
    seconds = compute_clock() - started
    if arguments.save:
        save_project(request.project, arguments.save)

    design = request.design if "model" in command.sections else None
    notes = list(dict.fromkeys([*table.notes, *(design.notes if design else ()), *output.notes]))
    status = INTERRUPTED * output.interrupted
    if not arguments.json:
        blocks = [output.text(), "\n".join(f"Note: {note}" for note in notes)]
        return printable("\n\n".join(filter(None, blocks))).encode(errors="replace"), status
    rows = {"rows_used": design.rows_used, "rows_dropped": design.rows_dropped} if design else {}
    return json_bytes(output.fields() | rows | {"notes": notes, "seconds": seconds}), status


def _model(project: Project, arguments: argparse.Namespace, table: Table, form: str) -> ModelSpec:
    held, texts = project.model, getattr(arguments, "term", None)
    spec = with_flags(
        replace(held, form="given" if texts else held.form if held.response else form), arguments
    )
    if spec.response != held.response:
        spec = replace(spec, response_before="")
    elif spec.form == "auto" and held.form == "given" and held.response:
        spec = held = with_form_found(spec, table)
    if getattr(arguments, "--weight-kind", None) and not spec.weights:
        raise InputError("The kind of weight (--weight-kind) needs a column of weights (--weights).")
    if texts:
        spec = replace(spec, terms=tuple(map(Term, texts)))
    elif held.response and spec.response != held.response:  # as in the window
        spec = with_response(replace(spec, response=held.response), spec.response, project.edits, table)
    if not held.response:
        spec = with_defaults(spec, table)
    return with_terms(spec, getattr(arguments, "force", []), table, "forced")
