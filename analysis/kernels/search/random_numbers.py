"""Random numbers without a state, so that threads can draw them in any order."""

import numpy as np

from analysis.kernels.compiler import kernel


@kernel(_nrt=False)
def random_below(limit: int, seed: int, stream: int, draw: int) -> int:
    """Draw number `draw` of a seed's stream: a whole number from 0 to limit − 1, by SplitMix64."""
    bits = np.uint64(seed)
    for counter in (stream, draw):
        bits += np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
        bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        bits ^= bits >> np.uint64(31)
    return int(np.int64((bits >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32)))
