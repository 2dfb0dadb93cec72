"""Models that were trained elsewhere are held to their own predictions."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import mtl_models
import studies
from rademacher import InputError

RNG = np.random.default_rng(0)
X, COINS = RNG.normal(size=(120, 4)), RNG.choice([-1.0, 1.0], 120)
SIGNS = np.sign(X[:, 0])
NOISE, EASY = studies.Tasks(X, COINS), studies.Tasks(X, SIGNS)


def numbers(svc, gram, y=COINS):
    dual = np.zeros(len(y))
    dual[svc.support_] = svc.dual_coef_[0]
    return {
        "margins": [y * svc.decision_function(gram if svc.kernel == "precomputed" else X)],
        "norms": [np.sqrt(dual @ gram @ dual)],
        "biases": svc.intercept_,
        "grams": [gram],
        "labels": [y],
        "draws": 0,
    }


@pytest.mark.parametrize(
    ("fitted", "changed"),
    [
        ({"gamma": 50}, {"gamma": 1e-6}),
        ({"gamma": 1}, {"gamma": 1.001}),
        ({"gamma": 50}, {"gamma": "auto"}),
        ({"gamma": "scale"}, {"gamma": 0.1}),
        ({"kernel": "poly", "gamma": 2}, {"gamma": 0.01}),
        ({"kernel": "linear"}, {"kernel": "rbf", "gamma": 3}),
    ],
)
def test_a_width_set_after_the_fit_is_refused_until_a_refit(fitted, changed):
    svc = SVC(**fitted).fit(X, COINS).set_params(**changed)
    with pytest.raises(InputError, match="fit it again"):
        studies.certify_svc([svc], NOISE, draws=0)
    assert studies.certify_svc([svc.fit(X, COINS)], NOISE, draws=0).best().bound >= 0.5


@pytest.mark.parametrize(
    "changed",
    [
        {"kernel": "rbf"},
        {"kernel": "linear"},
        {"degree": 1},
        {"coef0": 0},
        {"kernel": "rbf", "C": 1e-9},
    ],
)
def test_settings_that_move_the_predictions_move_the_certificate(changed):
    svc = SVC(kernel="poly", gamma=1, degree=5, coef0=1).fit(X, COINS).set_params(**changed)
    result = studies.certify_svc([svc], NOISE, draws=0)
    assert result.train_error == pytest.approx(1 - svc.score(X, COINS))
    assert result.best().bound >= 0.5


@pytest.mark.parametrize("changed", [{"C": 0}, {"gamma": -1}, {"degree": 2.5}, {"degree": -1}])
def test_impossible_settings_are_refused(changed):
    svc = SVC(kernel="poly", gamma=1).fit(X, COINS).set_params(**changed)
    with pytest.raises(InputError, match="no SVC can be fitted"):
        studies.certify_svc([svc], NOISE)


@pytest.mark.parametrize("name", ["dual_coef_", "intercept_"])
def test_edited_coefficients_are_refused(name):
    svc = SVC(gamma=50).fit(X, COINS)
    setattr(svc, name, getattr(svc, name) / 100)
    with pytest.raises(InputError, match="do not give its own decisions"):
        studies.certify_svc([svc], NOISE)


def test_another_decision_rule_is_refused():
    class Cautious(SVC):
        def predict(self, X):
            return np.where(self.decision_function(X) > 2, 1.0, -1.0)

    with pytest.raises(InputError, match="sign of its decision function"):
        studies.certify_svc([Cautious(gamma=1).fit(X, SIGNS)], EASY)


def test_changed_data_is_refused_or_counted():
    svc = SVC(kernel="linear").fit(X, SIGNS)
    with pytest.raises(InputError, match="not fitted on this task's rows"):
        studies.certify_svc([svc], studies.Tasks(StandardScaler().fit_transform(X), SIGNS))
    result = studies.certify_svc([svc], NOISE, draws=0)
    assert result.train_error == pytest.approx(1 - svc.score(X, COINS))


def test_training_rows_among_the_held_out_ones_are_refused():
    svc, copies = SVC(gamma=50).fit(X, COINS), studies.Tasks(X[::-1], COINS[::-1])
    with pytest.raises(InputError, match="120 of the 120 held-out rows equal"):
        studies.certify_svc([svc], NOISE, holdout=copies)
    declared = studies.certify_svc([svc], NOISE, holdout=copies, independent_rows=True, draws=0)
    assert "--independent-rows" in str(declared.assumptions)


@pytest.mark.parametrize(
    ("svc", "rows"),
    [
        (SVC(gamma=1e-4, C=1e7, max_iter=10**4), X),
        (SVC(gamma="auto", class_weight="balanced"), X + 1e3),
        (SVC(gamma=1), X.astype(np.float32)),
        (SVC(gamma=0.0), X),
        (SVC(kernel="linear", C=1e-9), X),
        (SVC(kernel="linear", max_iter=10**4), X + 1e4),
        (SVC(kernel="poly", gamma=1, degree=7, coef0=1), X),
    ],
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_rounding_refuses_no_honest_svc(svc, rows):
    result = studies.certify_svc([svc.fit(rows, COINS)], studies.Tasks(rows, COINS), draws=0)
    assert result.train_error == pytest.approx(1 - svc.score(rows, COINS))


@pytest.mark.parametrize("gamma", [0.01, 0.3, 50])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_norm_is_held_to_the_margins(gamma, dtype):
    given = numbers(SVC(gamma=gamma, C=10).fit(X, COINS), rbf_kernel(X, gamma=gamma))
    given["margins"] = [given["margins"][0].astype(dtype)]
    assert studies.certify_margins(**given).best().bound >= 0.5
    with pytest.raises(InputError, match="do not belong to one model"):
        studies.certify_margins(**given | {"norms": [0.95 * given["norms"][0]]})


@pytest.mark.parametrize("labels", [[COINS], None])
def test_margins_of_a_memorizer_do_not_fit_a_small_norm(labels):
    with pytest.raises(InputError, match="do not belong to one model"):
        studies.certify_margins([np.ones(120)], [1.0], None, [np.eye(120)], labels=labels)


def test_several_kernels_are_held_to_the_margins():
    grams = np.array([X @ X.T, rbf_kernel(X, gamma=0.3)])
    dual = np.linalg.solve(grams.sum(axis=0), COINS)
    norms = np.sqrt(grams @ dual @ dual)[None]
    given = {"biases": None, "grams": [grams], "labels": [COINS], "draws": 0}
    assert studies.certify_margins([np.ones(120)], norms, **given).train_error == 0
    with pytest.raises(InputError, match="do not belong to one model"):
        studies.certify_margins([np.ones(120)], 0.8 * norms, **given)


@pytest.mark.filterwarnings("ignore:.*in advance")
def test_a_fitted_model_of_ours_is_trained_anew():
    model = mtl_models.MultiTaskSVC("gaussian:1")
    fresh = studies.certify(NOISE, clone(model), draws=0)
    stale = model.set_params(C=100).fit(X, SIGNS).set_params(C=mtl_models.MultiTaskSVC().C)
    assert studies.certify(NOISE, stale, draws=0).certificates == fresh.certificates


def test_advice_to_give_gamma_a_number():
    svc = SVC().fit(X, SIGNS)
    with pytest.raises(InputError, match="refit with a number for gamma"):
        studies.certify_svc([svc], EASY)
    assert studies.certify_svc([svc.set_params(gamma=0.1).fit(X, SIGNS)], EASY).best().bound < 1


def test_advice_to_pass_the_margins_of_another_kernel():
    gram = rbf_kernel(X, gamma=0.1) + X @ X.T / 4
    svc = SVC(kernel="precomputed").fit(gram, SIGNS)
    with pytest.raises(InputError, match="use certify_margins"):
        studies.certify_svc([svc], EASY)
    result = studies.certify_margins(**numbers(svc, gram, SIGNS))
    assert result.train_error == pytest.approx(1 - svc.score(gram, SIGNS))


def test_advice_to_give_labels_with_fixed_class_counts():
    given = numbers(SVC(gamma=0.1).fit(X, SIGNS), rbf_kernel(X, gamma=0.1), SIGNS)
    with pytest.raises(InputError, match="need labels"):
        studies.certify_margins(**given | {"labels": None}, fixed_class_counts=True)
    assert studies.certify_margins(**given, fixed_class_counts=True).risk == "balanced error"


@pytest.mark.filterwarnings("ignore:Successive rows")
def test_advice_for_tasks_that_share_rows():
    tasks = studies.load_tasks(pairs="0/1,0/2", per_class=20, pick="random")
    svcs = [SVC(kernel="linear").fit(*rows) for rows in tasks.split()]
    with pytest.raises(
        InputError, match=r"each task by itself at delta / 2, or let studies\.certify"
    ):
        studies.certify_svc(svcs, tasks)
    for svc, name in zip(svcs, tasks.names, strict=True):
        alone = tasks.take(tasks.task_ids == name)
        assert studies.certify_svc([svc], alone, delta=0.025, draws=0).tasks == (name,)
    assert studies.certify(tasks, draws=0).certificates
