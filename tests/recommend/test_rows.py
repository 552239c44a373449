import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from musrec_desktop.recommend.rows import Rows


@pytest.mark.parametrize("sparse", [False, True])
@given(seed=st.integers(0, 10**6))
def test_merged_rows_act_as_the_matrix_that_copying_would_give(sparse, seed):
    rng, form = np.random.default_rng(seed), csr_array if sparse else np.array
    copied = rng.integers(3, size=(6, 4)).astype(np.float32)
    rows = Rows.of(form(copied))
    for _ in range(3):
        more = rng.integers(3, size=(rng.integers(3), copied.shape[1] + sparse)).astype(np.float32)
        order = rng.permutation(len(copied) + len(more))[1:]
        rows = rows.merged(form(more), order)
        copied = np.vstack([np.pad(copied, [(0, 0), (0, int(sparse))]), more])[order]
    chosen, weights = rng.integers(len(copied), size=5), np.arange(copied.shape[1])
    assert np.array_equal(csr_array(rows[chosen]).toarray(), copied[chosen])
    assert np.array_equal(rows @ weights, copied @ weights)
