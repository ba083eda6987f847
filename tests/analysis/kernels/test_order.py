import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from analysis.kernels.order import kth_smallest


@given(st.lists(st.floats(allow_nan=False) | st.sampled_from([0.0, 1.0]), min_size=1, max_size=60), st.data())
def test_selects_and_partitions(numbers, data):
    k = data.draw(st.integers(0, len(numbers) - 1))
    values = np.array(numbers)
    assert kth_smallest(values, k) == sorted(numbers)[k]
    assert (values[:k] <= values[k]).all()
    assert (values[k:] >= values[k]).all()
    assert sorted(values) == sorted(numbers)


def test_ends_when_values_are_nan():
    assert np.isnan(kth_smallest(np.full(9, np.nan), 4))
