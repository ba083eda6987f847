"""Order statistics."""

from analysis.arrays import Floats
from analysis.kernels.compiler import kernel


@kernel(_nrt=False)
def kth_smallest(values: Floats, k: int) -> float:
    """Counting from 0. Reorders `values` so that the k before it are no larger and the rest no smaller."""
    low, high = 0, len(values)
    while high - low > 1:
        quarter = (high - low) // 4
        a, b, c = values[low + quarter], values[(low + high) // 2], values[high - 1 - quarter]
        pivot = max(min(a, b), min(max(a, b), c))
        split = low
        for i in range(low, high):  # always swapping is quicker than a branch that cannot be predicted
            value = values[i]
            values[i] = values[split]
            values[split] = value
            split += value < pivot
        if split == low:  # the pivot is the least, so set apart all that equal it
            for i in range(low, high):
                value = values[i]
                values[i] = values[split]
                values[split] = value
                split += not value > pivot
            if k < split:
                break
        if k < split:
            high = split
        else:
            low = split
    return float(values[k])
