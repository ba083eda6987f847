"""The checks that the verdict quotes."""

from collections.abc import Iterator
from dataclasses import replace

from analysis.validation.held_out import cross_validated
from analysis.validation.procedure import Procedure
from analysis.validation.result import Checks
from analysis.validation.support import supported
from analysis.work import Work


def check(procedure: Procedure, work: Work) -> Iterator[Checks]:
    procedure.require_model()
    work.enter("looking for the rows that it rests on")
    yield (checks := supported(procedure, work))
    work.enter("cross-validating")
    yield replace(checks, held_out=cross_validated(procedure, work))
