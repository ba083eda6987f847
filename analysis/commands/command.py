"""What a command is. Each command's module defines one, as COMMAND."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from analysis.data.table import Table
from analysis.model.design import Design
from analysis.project.project import Project
from analysis.sheet import Sheet
from analysis.study import Study
from analysis.work import Work

if TYPE_CHECKING:
    from analysis.fitting.fit import Fit

# A fit, the fields that are its kind's own, and the blocks of its text.
Described = tuple["Fit", dict[str, Any], Callable[[], list[str | Sheet]]]


@dataclass(frozen=True)
class Request:
    study: Study  # of the project with the flags applied
    arguments: argparse.Namespace
    work: Work

    @property
    def project(self) -> Project:
        return self.study.project

    @property
    def table(self) -> Table:
        return self.study.table

    @property
    def fits_curve(self) -> bool:
        """The command takes a curve, one is given or found, and no terms were asked for instead."""
        return hasattr(self.arguments, "--formula") and not self.arguments.term and self.study.curve.chosen

    @property
    def design(self) -> Design:
        is_own = self.fits_curve and self.project.curve.chosen
        return self.study.get(self.study.setting_up_curve()).design if is_own else self.study.design


@dataclass(frozen=True)
class Output:
    """Only one of the two forms is built, after the clock has stopped."""

    fields: Callable[[], dict[str, Any]]  # may hold arrays; NaN becomes null
    text: Callable[[], str]
    notes: Sequence[str] = ()  # beyond the table's and the design's
    interrupted: bool = False  # by Ctrl+C, so that it is only what had been found by then


@dataclass(frozen=True)
class Command:
    run: Callable[[Request], Output]
    sections: tuple[str, ...] = ("model",)  # of the project: their options are the command's flags
    add_arguments: Callable[[argparse.ArgumentParser], object] = lambda _: None
    form: str = "given"  # for a table of which no flag, example or project gives the terms
    shows_answer: bool = False  # with the recommendation's rows and weights, even if the form is given
    needs_full_model: bool = False  # so a wide library is screened
