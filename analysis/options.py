"""Declaring an option once: its default, its check, its flag and its label in the window."""

import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from analysis.errors import InputError

Value = TypeVar("Value")


@dataclass(frozen=True)
class Kind:
    """The values that an option takes, and how they are typed."""

    expects: str
    parse: Callable[[str], Any]  # may raise ValueError
    accepts: Callable[[Any], bool] = lambda _: True
    show: Callable[[Any], str] = str
    choices: Mapping[str, str] | None = None  # value: label
    merge: Callable[[tuple[Any, ...]], Any] = lambda values: values[-1]  # of a flag that is given again


SWITCH = Kind("on or off", bool)  # its flag turns the default over
TEXT = Kind("text", str)


def whole(least: int, most: int | None = None) -> Kind:
    bounds = f"from {least} to {most:,}" if most else f"from {least} to a billion"
    return Kind(f"a whole number {bounds}", int, lambda value: least <= value <= (most or 10**9))


def real(above: float = -math.inf, below: float = math.inf) -> Kind:
    bounds = [f" {side} {end:g}" for side, end in (("above", above), ("below", below)) if math.isfinite(end)]
    return Kind("a number" + " and".join(bounds), float, lambda value: above < value < below)


def choice(labels: Mapping[str, str]) -> Kind:
    return Kind("one of " + ", ".join(labels), str, labels.__contains__, choices=labels)


@dataclass(frozen=True)
class Option:
    label: str
    help: str
    kind: Kind
    flag: str | None  # None: set in the window only
    repeated: bool  # the value is a tuple, and the flag is given once for each item
    default: Any

    def parse(self, text: str) -> Any:
        """One value, or one item of a repeated option."""
        try:
            return self.kind.parse(text)
        except ValueError:
            raise self._refusal(text) from None

    def check(self, value: Any) -> None:
        for item in self.items(value):
            if not self.kind.accepts(item):
                raise self._refusal(self.kind.show(item))

    def items(self, value: Any) -> Iterable[Any]:
        return value if self.repeated else () if value is None else (value,)

    def _refusal(self, text: str) -> InputError:
        flags = [self.flag] if self.flag else []
        return InputError(f"{self.label} must be {self.kind.expects}, not “{text}”.", flags=flags)


def option(
    default: Value, label: str, help: str, kind: Kind, flag: str | None = None, repeated: bool = False
) -> Value:
    """A field of a `Settings` class. A default of None means "automatic"."""
    declared = Option(label, help, kind, flag, repeated, default)
    return dataclasses.field(default=default, metadata={"option": declared})


@dataclass(frozen=True)
class Settings:
    """A frozen group of options, checked whenever one is made."""

    alternatives: ClassVar[tuple[str, ...]] = ()  # options of which a flag for one clears the others

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {f.name: f.metadata["option"] for f in dataclasses.fields(cls) if "option" in f.metadata}

    def __post_init__(self) -> None:
        for name, declared in self.options().items():
            declared.check(getattr(self, name))
