"""Command-line flags made from the declared options, and the way back."""

import argparse
from dataclasses import replace
from typing import Any, TypeVar

from analysis.options import SWITCH, Settings

Section = TypeVar("Section", bound=Settings)


def add_flags(parser: argparse.ArgumentParser, settings: type[Settings]) -> None:
    for option in settings.options().values():
        if not option.flag:
            continue
        help = option.help.replace("%", "%%")
        if option.kind is SWITCH:
            help = f"Do not {help[0].lower()}{help[1:]}" if option.default else help
            parser.add_argument(option.flag, dest=option.flag, action="store_true", help=help)
            continue
        if option.default not in (None, (), ""):
            help += f" Default: {', '.join(map(option.kind.show, option.items(option.default)))}."
        parser.add_argument(
            option.flag,
            dest=option.flag,
            action="append" if option.repeated else "store",
            metavar="|".join(option.kind.choices or ["VALUE"]),
            help=help + " May be repeated." * option.repeated,
        )


def with_flags(settings: Section, arguments: argparse.Namespace) -> Section:
    """The settings, overridden by those flags that were given."""
    changes: dict[str, Any] = {}
    for name, option in settings.options().items():
        given = getattr(arguments, option.flag or "", None)
        if given is True:
            changes[name] = not option.default
        elif given is not None and given is not False:
            changes[name] = tuple(map(option.parse, given)) if option.repeated else option.parse(given)
    return replace(settings, **changes)


def flags_of(settings: Settings) -> list[str]:
    """The arguments that turn the default settings into these."""
    arguments = []
    for name, option in settings.options().items():
        value = getattr(settings, name)
        if not option.flag or value == option.default:
            continue
        if option.kind is SWITCH:
            arguments.append(option.flag)
        else:
            for item in option.items(value):
                arguments += [option.flag, option.kind.show(item)]
    return arguments
