"""The examples: each is NAME.csv beside NAME.toml, which holds its story and its settings."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import resources
from analysis.errors import InputError
from analysis.model.spec import Term
from analysis.project.project import Project

PREFIX = "example:"
_FOLDER = Path(resources.__file__).parent / "examples"


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    group: str  # its section of the Examples menu
    about: str  # what to look at
    credit: str
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by section of the project

    @property
    def path(self) -> Path:
        return _FOLDER / f"{self.name}.csv"

    def applied_to(self, project: Project) -> Project:
        sections: dict[str, Any] = {}
        for section, values in self.settings.items():
            changes = {key: tuple(v) if isinstance(v, list) else v for key, v in values.items()}
            if "terms" in changes:
                changes["terms"] = tuple(map(Term, changes["terms"]))
            sections[section] = replace(getattr(project, section), **changes)
        return replace(project, name=PREFIX + self.name, about=f"{self.about}\n\n{self.credit}", **sections)


def examples() -> list[Example]:
    found = [Example(path.stem, **tomllib.loads(path.read_text("utf-8"))) for path in _FOLDER.glob("*.toml")]
    return sorted(found, key=lambda example: (example.group, example.title))


def find_example(name: str) -> Example:
    by_name = {example.name: example for example in examples()}
    if name not in by_name:
        raise InputError(f"There is no example “{name}”. The examples are {', '.join(sorted(by_name))}.")
    return by_name[name]
