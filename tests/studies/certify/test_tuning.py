"""What the tuners read, what they pay, and the models that they bring."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from studies._certify.tuners.search import Request, rival, tune

import mtl_models
import rademacher
import studies
from mtl_models import Basis, SharedRidge
from studies._certify.proofs.evidence import Evidence, Fitted
from studies._certify.rows.scored import ScoredRows

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def request(risk="error", **fields):
    rng, ids = np.random.default_rng(0), np.repeat([0, 1, 2], 50)
    X = rng.normal(size=(150, 3)) + 2
    y = X[:, 0] - 2 + rng.normal(size=150) / 3
    places = np.arange(150).reshape(3, 50)
    return Request(
        model=mtl_models.LinearMultiTaskRegressor() if risk == "mse" else mtl_models.MultiTaskSVC(),
        X=X,
        y=y if risk == "mse" else np.sign(y),
        task_ids=ids,
        rows=list(places[:, :30]),
        reference=places[:, 30:40].ravel(),
        risk=risk,
        **fields,
    )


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
    X, y = asked.X.copy(), asked.y.copy()
    X[np.arange(150) % 50 >= 40], y[np.arange(150) % 50 >= 30] = np.nan, np.nan
    first, second = tune(name, asked), tune(name, replace(asked, X=X, y=y))
    assert (repr(first.model), first.notes) == (repr(second.model), second.notes)


@pytest.mark.parametrize("risk", ["error", "mse"])
def test_the_rival_of_one_task_ignores_the_labels_of_another(risk):
    asked = request(risk, any_kind=True)
    model, ids, found = rival(asked).model.set_params(), asked.task_ids, []
    for y in (asked.y, np.where(ids == 2, -asked.y, asked.y)):
        model.fit(asked.X, y, tasks=ids)
        found.append(getattr(model, "decision_function", model.predict)(asked.X, tasks=ids)[:100])
    assert found[0] == pytest.approx(found[1], abs=1e-2)


def test_the_centred_kernel_and_bias_give_the_same_scores():
    asked = request()
    tuned, index = tune("rademacher", asked), np.concatenate(asked.rows)
    svm = tuned.model.fit(asked.X[index], asked.y[index], tasks=asked.task_ids[index])
    scores = np.split(svm.decision_function(asked.X[index], tasks=asked.task_ids[index]), 3)
    rows = ScoredRows([asked.y[own] for own in asked.rows], scores)
    plain = Fitted(rows, np.ones((3, 1)), svm.intercept_, rademacher.Features([asked.X]))
    fitted = tuned.evidence(svm, Evidence(measure=None, draws=None, fitted=plain)).fitted
    for t, dual in enumerate(np.split(svm.dual_coef_, 3)):
        gram, weights = fitted.embedding.grams[t][0], svm.kernel_weights_[t, 0] * dual
        assert weights @ gram @ weights == pytest.approx(svm.task_norms_[t] ** 2, rel=1e-6)
        assert gram @ weights + fitted.biases[t] == pytest.approx(scores[t], abs=1e-8)
        assert np.trace(gram) < 30
    with pytest.raises(ValueError, match="rows that do not train"):
        tune("rademacher", replace(asked, reference=index))


def test_only_the_bounds_from_training_rows_pay_for_tuning():
    result = studies.certify(studies.synthetic_tasks(sizes=50), tune="rademacher", draws=0)
    paid = {
        one.method: "one of 6" in [s.part for s in one.delta_splits] for one in result.certificates
    }
    assert (paid["rademacher"], paid["holdout"]) == (True, False)
    assert any("cost in accuracy" in note.text for note in result.assumptions)
