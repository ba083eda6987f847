"""Results that several analyses of one design share."""

import functools
import weakref
from collections.abc import Callable
from typing import TypeVar

from analysis.model.design import Design
from analysis.work import Work

Result = TypeVar("Result")


def once_per_design(compute: Callable[[Design, Work], Result]) -> Callable[[Design, Work], Result]:
    """Keep the result for as long as the design lives. It must not refer to the design, or neither dies."""
    known: weakref.WeakKeyDictionary[Design, Result] = weakref.WeakKeyDictionary()

    @functools.wraps(compute)
    def remembered(design: Design, work: Work) -> Result:
        if design not in known:
            known[design] = compute(design, work)
        return known[design]

    return remembered
