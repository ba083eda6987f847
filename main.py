"""Opens the window, or runs a command. Imports are late, so that each start pays only for itself."""

import gc
import importlib
import os
import sys
from pathlib import Path

from analysis import __version__, commands
from analysis.late import late
from gui.late import late_gui

# The report draws the window's plots, so it is the one command that needs Qt.
COMMANDS = commands.COMMANDS | {"report": ("gui.report.command", "Write an HTML or PDF report.")}


def main(arguments: list[str] | None = None) -> int:
    if arguments is None:
        # Loading numba makes so many objects that the collector would take 3% of a short command.
        gc.set_threshold(200_000)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # in a Windows program without a console
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    words = sys.argv[1:] if arguments is None else arguments
    try:
        return _dispatch(words)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _dispatch(words: list[str]) -> int:
    first = words[0] if words else ""
    if first in COMMANDS:
        module, summary = COMMANDS[first]
        command = importlib.import_module(module).COMMAND
        return late.commands.runner.run_command(first, summary, command, words[1:])
    if first == "--version":
        print(f"ForwardFit {__version__}")
        return 0
    if first in ("-h", "--help"):
        print(_usage())
        return 0
    if len(words) > 1 or first.startswith("-"):
        problem = f"There is no command “{first}”, and the window takes one file and no options."
        print(f"forwardfit: {problem}\n\n{_usage()}", file=sys.stderr)
        return 2
    if not _has_display():
        print("There is no display, so the analysis is printed here instead of shown.", file=sys.stderr)
        return _dispatch(["monitor", first or "example:ozone"])
    return late_gui.application.run_window(first or None)


def _usage() -> str:
    lines = [
        "usage: forwardfit [FILE]          open the window",
        "       forwardfit COMMAND DATA    see COMMAND --help",
        "",
    ]
    return "\n".join(lines + [f"  {name:<11}{summary}" for name, (_, summary) in COMMANDS.items()])


def _has_display() -> bool:
    settings = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, settings))


if __name__ == "__main__":
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    sys.exit(main())
