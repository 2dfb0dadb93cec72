"""The models that each release pickled still load and give the same answers.

The archives never change.
"""

import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

from mtl_models import minmax

HERE = Path(__file__).parent
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def each(*prefixes):
    cases = []
    for path in sorted(HERE.glob("pickles/*.zip")):
        with zipfile.ZipFile(path) as archive:
            for file in archive.namelist():
                name, _, suffix = file.rpartition(".")
                if suffix == "pickle" and name.startswith(prefixes):
                    expected = json.loads(archive.read(f"{name}.json"))
                    cases.append(
                        pytest.param(archive.read(file), expected, id=f"{path.stem}/{name}")
                    )
    assert cases
    return pytest.mark.parametrize(("pickled", "expected"), cases)


def assert_answers(model, expected, atol):
    assert "predict" in expected["answers"]
    for method, old in expected["answers"].items():
        new = getattr(model, method)(np.array(expected["X"]), tasks=expected["tasks"])
        if isinstance(old[0], float):
            np.testing.assert_allclose(new, old, rtol=0, atol=atol)
        else:
            assert new.tolist() == old


@each("estimator/", "model/")
def test_a_model_predicts_as_it_did(pickled, expected):
    model = pickle.loads(pickled)
    assert repr(model)
    assert_answers(model, expected, atol=1e-10)
    assert_answers(pickle.loads(pickle.dumps(model)), expected, atol=1e-10)


@each("estimator/")
def test_an_estimator_fits_again_and_sets_the_same_attributes(pickled, expected):
    """The linear ones start warm. Two fits within `tol` of the optimum differ by about its root."""
    loaded = pickle.loads(pickled)
    X, y, tasks = (np.array(expected["fit"][key]) for key in ("X", "y", "tasks"))
    for model in (clone(loaded), loaded):
        model.fit(X, y, tasks=tasks)
        assert [name for name in expected["attributes"] if not hasattr(model, name)] == []
        tol = getattr(model, "estimator", model).tol
        assert_answers(model, expected, atol=5 * tol**0.5)


@each("model/new-task")
def test_a_model_learns_a_new_task_as_it_did(pickled, expected):
    task = expected["new task"]
    adapted = pickle.loads(pickled).for_new_task(task["X"], task["y"])
    np.testing.assert_allclose(adapted.decision_function(expected["X"]), task["scores"], atol=1e-2)


@each("splitter")
def test_a_splitter_gives_the_same_folds(pickled, expected):
    folds = pickle.loads(pickled).split(expected["y"], expected["y"], tasks=expected["tasks"])
    assert [test.tolist() for _, test in folds] == expected["folds"]


@each("own-sets")
def test_a_feasible_set_keeps_the_users_function(pickled, expected):
    sets = pickle.loads(pickled)
    assert [type(one) for one in sets] == [minmax.Constraints, minmax.LinearMinimiser]
    assert all(one.function is abs for one in sets)
