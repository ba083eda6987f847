"""A category of many levels by its codes, since sums by level can stand in for products with its columns."""

from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints

MANY_LEVELS = 16


class Category(NamedTuple):
    columns: range  # of the design
    levels: Ints  # by row: which of those columns holds its 1, counted from 1; 0 for none

    def sums(self, values: Floats) -> Floats:
        """By level, from 0."""
        return np.asarray(np.bincount(self.levels, values, len(self.columns) + 1), dtype=float)

    def take_off(self, lines: Floats, roots: Floats) -> Floats:
        """Leave of each line what the levels' indicators, times `roots`, do not explain.

        Gives the lines' products with those indicators, once each has length 1: (lines, levels).
        """
        units = roots / np.sqrt(np.where((sizes := self.sums(roots**2)) > 0, sizes, 1.0))[self.levels]
        products = np.zeros((len(lines), len(sizes)))
        for line, shared in zip(lines, products, strict=True):
            shared[:] = self.sums(units * line)
            line -= units * shared[self.levels]
        return products


def category_in(X: Floats, columns: range) -> Category | None:
    """None unless these columns are many, and are indicators of rows that they do not share."""
    if len(columns) < MANY_LEVELS:
        return None
    levels = np.zeros(len(X), dtype=np.int64)
    for level, column in enumerate(X.T[columns.start : columns.stop], 1):
        rows = np.flatnonzero(column != 0)
        if levels[rows].any() or np.any(column[rows] != 1):
            return None
        levels[rows] = level
    return Category(columns, levels)
