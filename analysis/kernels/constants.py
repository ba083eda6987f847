"""Numbers that are compiled into kernels."""

from typing import cast

import numpy as np

RANK_TOLERANCE = 1e-12  # of a column's own length; keeps a tenth-degree polynomial at full rank
# numba compiles a callee once more for each literal that it is passed, and a plain 0 is one.
ZERO = cast(int, np.int64(0))
NEGLIGIBLE = 1e-280  # a sum of squares about to underflow
