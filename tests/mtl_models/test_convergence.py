import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from mtl_models import LinearMultiTaskClassifier
from mtl_models.internal import rough_fits


def stop_early():
    rng = np.random.default_rng(0)
    model = LinearMultiTaskClassifier(solver="cvxpy", max_iter=1)
    model.fit(rng.normal(size=(20, 3)), [0, 1] * 10)


def test_rough_fits_are_quiet_in_their_own_thread_and_block_only():
    with rough_fits():
        with warnings.catch_warnings(action="error", category=ConvergenceWarning):
            stop_early()
        with pytest.warns(ConvergenceWarning), ThreadPoolExecutor(1) as pool:
            pool.submit(stop_early).result()
    with pytest.warns(ConvergenceWarning) as caught:
        stop_early()
    assert caught[0].filename == __file__
