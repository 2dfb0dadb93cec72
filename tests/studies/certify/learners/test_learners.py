"""The contract of a learner."""

from importlib import import_module

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import mtl_models as mm
import studies
from mtl_models.internal import Centres, UnitRowClassifier
from studies._certify import learners
from studies._certify.learners.base import FitSettings
from studies._certify.learners.choice import learner_kind
from studies._certify.rows.task_rows import TaskRows
from studies._certify.saved.write import model_bytes

each_learner = pytest.mark.parametrize("name", learners.NAMES)

RNG = np.random.default_rng(0)
X, IDS = RNG.normal(size=(120, 3)), np.repeat([0, 1], 60)
Y = np.sign(X[:, 0] + RNG.normal(size=120) / 3)
PLACES = np.arange(120).reshape(2, 60)
TRAIN, REFERENCE, OTHERS = list(PLACES[:, :30]), PLACES[:, 30:40].ravel(), PLACES[:, 40:].ravel()
# A classifier of each kind.
MODELS = (
    mm.MultiTaskSVC("gaussian:median"),
    mm.LinearMultiTaskClassifier(mm.TraceNorm(0.001, 0.001)),
    mm.SharedRidgeClassifier(),
    UnitRowClassifier(
        mm.LinearMultiTaskClassifier(fit_intercept=False),
        Centres(dict.fromkeys([0, 1], np.full(3, 0.5))),
    ),
    LogisticRegression(),
)


def learner(name):
    kind = import_module(f"{learners.__name__}.{name}").LEARNER
    accepted = [model for model in MODELS if learner_kind(model) is kind]
    assert accepted, f"{name} gets none of the MODELS: add one"
    return kind(accepted[0], FitSettings(scale=True))


def fit(learner, X=X, y=Y):
    data = TaskRows(studies.Tasks(X, y, IDS), y, [np.array([-1, 1])] * 2)
    return learner.fit(data, TRAIN, REFERENCE)


def scores(predictor):
    return predictor.decision_function(X, tasks=IDS)


@each_learner
def test_a_learner_reads_only_the_rows_that_it_is_given(name):
    far, flipped = X.copy(), Y.copy()
    far[OTHERS] *= 1000
    flipped[np.append(REFERENCE, OTHERS)] *= -1
    first = scores(fit(learner(name)))
    assert np.mean(np.sign(first) == Y) > 0.7
    np.testing.assert_array_equal(scores(fit(learner(name), far, flipped)), first)


@each_learner
def test_the_independent_rival_of_one_task_ignores_the_labels_of_another(name):
    rival = learner(name).independent()
    first, second = (scores(fit(rival, y=y)) for y in (Y, np.where(IDS, -Y, Y)))
    assert first[:60] == pytest.approx(second[:60], abs=1e-2)


@each_learner
def test_a_saved_function_predicts_as_the_model_does(name, tmp_path):
    predictor = fit(learner(name))
    content = model_bytes(predictor)
    assert (content is None) == (learner(name).saved_function(predictor.estimator) is None)
    if content is not None:
        (tmp_path / "model.npz").write_bytes(content)
        saved = studies.load_model(tmp_path / "model.npz")
        np.testing.assert_array_equal(scores(saved), scores(predictor))
