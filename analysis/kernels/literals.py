"""numba compiles a callee once more for each literal that it is passed, and a plain 0 is one."""

from typing import cast

import numpy as np

ZERO = cast(int, np.int64(0))
