"""The comparison with single-task learning marks the bounds that predicting 0 beats."""

import numpy as np
import pytest

import mtl_models as mm
import studies


@pytest.mark.parametrize(("size", "beaten"), [(6, True), (2000, False)])
def test_a_bound_is_marked_if_it_is_above_the_loss_of_zero(size, beaten):
    x, ids = np.resize([1.0, -1.0], 2 * size + 2), np.repeat([0, 1], [size, size + 2])
    tasks = studies.Tasks(x[:, None], x * np.where(ids, 0.5, 1), ids)
    model = mm.LinearMultiTaskRegressor(mm.TraceNorm(0, 2), loss="absolute", fit_intercept=False)
    result = studies.stability(
        tasks, model, kappa=1, y_bound=1, search="heuristic", refits=2, jobs=1, single_task=True
    )
    single = result.single_task
    assert single.zero_loss == pytest.approx(1 + 0.5)
    assert single.rows[-1].beaten_by_zero is beaten
    assert all(row.beaten_by_zero == (row.bound >= 1.5) for row in single.rows)
    assert result._repr_html_().count(">yes<") == sum(r.beaten_by_zero for r in single.rows)
