"""Command-line flags made from the declared options, and the way back."""

import argparse
from dataclasses import replace
from typing import Any, TypeVar

from analysis.errors import InputError
from analysis.options import SWITCH, Settings
from analysis.wording import listing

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
            action="append",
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
            values = tuple(map(option.parse, given))
            changes[name] = values if option.repeated else option.kind.merge(values)
    alternatives = {name: settings.options()[name] for name in settings.alternatives}
    if len(chosen := alternatives.keys() & changes) > 1:
        raise InputError(f"Give only one of {listing(str(each.flag) for each in alternatives.values())}.")
    cleared = {name: each.default for name, each in alternatives.items() if chosen}
    return replace(settings, **cleared | changes)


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
