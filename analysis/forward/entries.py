"""When each row joins a search for good."""

import numpy as np

from analysis.arrays import Ints
from analysis.forward.path import SearchPath


def last_entries(path: SearchPath) -> Ints:
    """(n,) the last step at which each row enters."""
    m = np.arange(path.start_size, path.n + 1)
    steps = np.empty(path.n, dtype=np.int64)
    steps[path.entering] = np.repeat(m, np.diff(m + path.gone, prepend=0))
    return steps
