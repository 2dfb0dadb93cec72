"""What the tuners read, what they pay, and the models that they bring."""

import types
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

import mtl_models
import studies
from mtl_models import Basis, SharedRidge
from studies._certify import risks, tuners
from studies._certify.coverage import Feature
from studies._certify.learners.base import FitSettings, TrainingRows
from studies._certify.learners.choice import learner_for
from studies._certify.proofs.evidence import Evidence
from studies._certify.rows.task_rows import TaskRows
from studies._certify.tuners.accuracy import tuned_rival
from studies._certify.tuners.request import Request

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def request(risk="error", **fields):
    rng, ids = np.random.default_rng(0), np.repeat([0, 1, 2], 50)
    X = rng.normal(size=(150, 3)) + 2
    y = X[:, 0] - 2 + rng.normal(size=150) / 3
    places = np.arange(150).reshape(3, 50)
    tasks = studies.Tasks(X, y, ids)
    if risk == "mse":
        model, bounded = mtl_models.LinearMultiTaskRegressor(), risks.named(risk)((-4, 4))
        data = TaskRows(tasks, y, y_range=(-4, 4))
    else:
        model, bounded = mtl_models.MultiTaskSVC(), risks.named(risk)()
        data = TaskRows(tasks, np.sign(y), [np.array([-1, 1])] * 3, by_class=bounded.by_class)
    return Request(
        learner=learner_for(model, FitSettings()),
        data=data,
        rows=list(places[:, :30]),
        reference=places[:, 30:40].ravel(),
        risk=bounded,
        **fields,
    )


def tune(name, asked):
    return tuners.named(name).tune(asked)


def blanked(asked, features, labels):
    """The request with NaN in these rows of the features and of the labels."""
    tasks, y = asked.data.tasks, asked.y.copy()
    X = tasks.X.copy()
    X[features], y[labels] = np.nan, np.nan
    tasks = types.SimpleNamespace(
        features=X, task_ids=tasks.task_ids, names=tasks.names, groups=None
    )
    return replace(asked, data=replace(asked.data, tasks=tasks, y=y))


def test_the_ridge_is_a_plain_ridge_on_shared_and_own_columns():
    asked = request("mse")
    basis = Basis.linear(asked.X)
    Z, own = basis(asked.X), np.eye(3)[asked.task_ids]
    columns = np.hstack([Z / 0.5, *(Z * own[:, [t]] / 2 for t in range(3)), own / 3])
    expected = Ridge(alpha=1).fit(columns, asked.y).predict(columns)
    ours = SharedRidge(basis, 4, 9, 0.25).fit(asked.X, asked.y, tasks=asked.task_ids)
    assert ours.predict(asked.X, tasks=asked.task_ids) == pytest.approx(expected, abs=1e-7)
    again = ours.adapt(asked.X[:50], asked.y[:50])
    assert again.predict(asked.X[:50]) == pytest.approx(expected[:50], abs=1e-7)


@pytest.mark.parametrize(
    ("name", "risk"),
    [("accuracy", "error"), ("accuracy", "auc"), ("accuracy", "mse"), ("rademacher", "error")],
)
def test_a_tuner_reads_no_other_row(name, risk):
    asked = request(risk, any_kind=True)
    place = np.arange(150) % 50
    first, second = tune(name, asked), tune(name, blanked(asked, place >= 40, place >= 30))
    assert (repr(first.learner), first.notes) == (repr(second.learner), second.notes)


@pytest.mark.parametrize("risk", ["error", "mse"])
def test_the_rival_of_one_task_ignores_the_labels_of_another(risk):
    asked = request(risk, any_kind=True)
    model, ids, found = tuned_rival(asked).model, asked.task_ids, []
    for y in (asked.y, np.where(ids == 2, -asked.y, asked.y)):
        model.fit(asked.X, y, tasks=ids)
        found.append(getattr(model, "decision_function", model.predict)(asked.X, tasks=ids)[:100])
    assert found[0] == pytest.approx(found[1], abs=1e-2)


def test_the_centred_kernel_and_bias_give_the_same_scores():
    asked = request()
    learner, index = tune("rademacher", asked).learner, np.concatenate(asked.rows)
    predictor = learner.fit(asked.data, asked.rows, asked.reference)
    svm = predictor.estimator
    scores = np.split(svm.decision_function(asked.X[index], tasks=asked.task_ids[index]), 3)
    known = Evidence(risk=asked.risk, train=asked.data.scored(asked.rows, scores))
    rows = TrainingRows(asked.data, asked.rows, asked.reference, [], {"fitted"})
    fitted = learner.evidence(predictor, rows, known).fitted
    for t, dual in enumerate(np.split(svm.dual_coef_, 3)):
        gram, weights = fitted.embedding.grams[t][0], svm.kernel_weights_[t, 0] * dual
        assert weights @ gram @ weights == pytest.approx(svm.task_norms_[t] ** 2, rel=1e-6)
        assert gram @ weights + fitted.biases[t] == pytest.approx(scores[t], abs=1e-8)
        assert np.trace(gram) < 30
    with pytest.raises(ValueError, match="does not cover training without rows set aside"):
        studies.certify(studies.synthetic_tasks(sizes=50), tune="rademacher", set_aside=0)


def test_only_the_bounds_from_training_rows_pay_for_tuning():
    result = studies.certify(studies.synthetic_tasks(sizes=50), tune="rademacher", draws=0)
    paid = {
        one.method: "one of 6" in [s.part for s in one.delta_splits] for one in result.certificates
    }
    assert (paid["rademacher"], paid["holdout"]) == (True, False)
    assert any("cost in accuracy" in note.text for note in result.assumptions)


@pytest.mark.parametrize(
    ("name", "risk"),
    [
        (tuner.name, risk)
        for tuner in tuners.every()
        for risk, feature in [("error", Feature.CLASSES), ("mse", Feature.REGRESSION)]
        if feature in tuner.covers
    ],
)
def test_no_tuner_reads_a_row_outside_its_request(name, risk):
    asked = request(risk)
    if risk == "error" and Feature.KERNEL_MODEL not in tuners.named(name).covers:
        linear = learner_for(mtl_models.LinearMultiTaskClassifier(), FitSettings())
        asked = replace(asked, learner=linear)
    outside = np.arange(150) % 50 >= 40
    found = []
    for tuned in (tune(name, asked), tune(name, blanked(asked, outside, outside))):
        predictor = tuned.learner.fit(asked.data, asked.rows, asked.reference)
        scores = predictor.decision_function(asked.data.tasks.X, tasks=asked.task_ids)
        found.append((scores.tolist(), tuned.candidates, tuned.notes))
    assert found[0] == found[1]
