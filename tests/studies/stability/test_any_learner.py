"""Any learner's stability, replayed with plain calls of its own `fit`."""

import itertools
import json

import matplotlib.pyplot as plt
import numpy as np
import pytest
from click.testing import CliRunner
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge, SGDClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import studies
from mtl_models import (
    LinearMultiTaskClassifier,
    MeanRegularised,
    MultiTaskSVC,
    SquaredTraceNorm,
    TraceNorm,
)
from studies import Tasks
from studies._stability.command import command


def sample(rows=12, tasks=2, seed=0):
    rng = np.random.default_rng(seed)
    y = np.tile([1, -1], rows * tasks // 2)
    X = rng.normal(size=(len(y), 3)) + 0.7 * y[:, None]
    return Tasks(X, y, np.tile(np.repeat(np.arange(tasks), 2), rows // 2))


TASKS = sample()


def measure(model, tasks=TASKS, **options):
    return studies.stability(tasks, model, **{"refits": 12, "jobs": 1} | options)


def replay(model, tasks, result, *, jointly):
    """Each task's change of the hinge loss at the witness."""
    witness, y, kept = result.witness, tasks.y.copy(), np.arange(len(tasks.y))
    if result.convention == "replace":
        y[list(witness.rows)] *= -1
    else:
        kept = np.delete(kept, witness.rows)

    def loss(task, rows, labels):
        if not jointly:
            rows = rows[tasks.task_ids[rows] == task]
        ids = {"tasks": tasks.task_ids[rows]} if jointly else {}
        fitted = clone(model).fit(tasks.X[rows], labels[rows], **ids)
        point = np.array([witness.test_points[task]])
        ids = {"tasks": [task]} if jointly else {}
        return max(0, 1 - witness.test_labels[task] * fitted.decision_function(point, **ids)[0])

    return [loss(t, np.arange(len(y)), tasks.y) - loss(t, kept, y) for t in tasks.names]


class Amplified(LinearMultiTaskClassifier):
    def fit(self, X, y, **options):
        super().fit(X, y, **options)
        self.coef_ *= 100
        return self


class Oblivious(RegressorMixin, BaseEstimator):
    """Its weights are random, and removing a row shifts its stream."""

    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit(self, X, y):
        self.coef_ = np.random.default_rng(self.random_state).normal(size=X.shape)[-1]
        return self

    def predict(self, X):
        return X @ self.coef_


class Mute(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.ones(len(X))


@pytest.mark.parametrize("convention", ["refit", "replace"])
@pytest.mark.parametrize(
    ("model", "jointly"),
    [
        (make_pipeline(StandardScaler(), SVC()), False),
        (MultiTaskSVC("gaussian:2"), True),
        (Amplified(MeanRegularised()), True),
        (LinearMultiTaskClassifier(class_weight="balanced"), True),
    ],
    ids=["pipeline", "kernel", "subclass", "weighted"],
)
def test_the_witness_replays_and_nothing_is_proved(model, jointly, convention):
    result = measure(model, convention=convention)
    changes = replay(model, TASKS, result, jointly=jointly)
    assert result.witness.changes == pytest.approx(changes, rel=1e-6, abs=1e-9)
    assert result.measured == pytest.approx(abs(sum(changes)))
    assert result.measured > 0.01
    assert (result.proved, result.printed, result.checks, result.violated) == (
        None,
        None,
        (),
        False,
    )
    assert (result.own_fit.jointly, result.own_fit.fresh) == (jointly, None)


def test_test_points_stay_in_the_ranges_or_in_the_declared_ball():
    result = measure(LogisticRegression())
    points = np.array(result.witness.test_points)
    assert (TASKS.X.min(axis=0) <= points).all()
    assert (points <= TASKS.X.max(axis=0)).all()
    assert np.linalg.norm(points, axis=1).max() <= result.kappa * (1 + 1e-12)
    wider = measure(LogisticRegression(), kappa=20)
    assert np.linalg.norm(wider.witness.test_points, axis=1) == pytest.approx(20)


@pytest.mark.parametrize("categories", [(0, 1), (0.5, 1.5)])
def test_categories_are_not_moved(categories):
    X = np.column_stack([np.resize(np.repeat(categories, 4), len(TASKS.y)), TASKS.X])
    encoder = make_column_transformer((OneHotEncoder(), [0]), remainder="passthrough")
    result = measure(make_pipeline(encoder, SVC()), Tasks(X, TASKS.y, TASKS.task_ids), refits=3)
    assert result.measured > 0
    assert {point[0] for point in result.witness.test_points} <= set(categories)


@pytest.mark.parametrize("convention", ["refit", "replace"])
def test_a_small_sample_is_enumerated(convention):
    """The learner predicts its task's mean, so every change has a closed form."""
    labels = np.array([[0.0, 1.0, 5.0], [2.0, 3.0, 3.5]])
    tasks = Tasks(np.ones((6, 1)), labels.ravel(), [0, 0, 0, 1, 1, 1])

    def changes(y, row):
        moved = np.delete(y, row)
        if convention == "replace":
            moved = np.append(moved, 0 if y[row] > 2.5 else 5)
        return [(y.mean() - end) ** 2 - (moved.mean() - end) ** 2 for end in (0, 5)]

    options = [[value for row in range(3) for value in changes(y, row)] for y in labels]
    result = measure(DummyRegressor(), tasks, convention=convention)
    assert (result.exhaustive, result.refits) == (True, 9)
    assert result.measured == pytest.approx(max(abs(sum(c)) for c in itertools.product(*options)))


@pytest.mark.parametrize("penalty", [TraceNorm(), MeanRegularised(1, 0.1)], ids=str)
def test_the_search_comes_close_to_that_of_the_linear_models(penalty):
    tasks, model = sample(rows=30, tasks=3, seed=7), LinearMultiTaskClassifier(penalty)
    ours = measure(model, tasks, convention="refit", refits=80)
    hidden = measure(make_pipeline(model), tasks, refits=80)
    assert 0.85 * ours.measured <= hidden.measured <= ours.upper_at_sample


def test_the_linear_search_finds_a_strong_row_that_its_forecasts_rank_low():
    rng = np.random.default_rng(1)
    weights = rng.normal(size=5) + 0.5 * rng.normal(size=(4, 5))
    ids = np.repeat(np.arange(4), 60)
    X = rng.normal(size=(240, 5)) / np.sqrt(5)
    y = np.sign(np.sum(X * weights[ids], axis=1) + 0.5 * rng.normal(size=240))
    model = LinearMultiTaskClassifier(SquaredTraceNorm(alpha=0.1, beta=0.1))
    ours = measure(model, Tasks(X, y, ids), convention="refit", refits=200, seed=1)
    assert ours.measured > 1.53  # what the search for any learner finds; the forecasts give 1.27


@pytest.mark.parametrize("seed", range(4))
def test_a_learner_that_ignores_its_data_is_not_called_unstable(seed):
    result = measure(Oblivious(), seed=seed, refits=4)
    assert result.own_fit.fresh.searched > 1
    assert (result.measured, result.resolved) == (0, False)
    assert "within the noise" in str(result)


def test_a_constant_learner_has_no_change():
    assert measure(DummyClassifier(strategy="uniform")).measured == 0


def test_a_random_learner_is_measured_again_on_fresh_seeds():
    model = SGDClassifier(alpha=0.1, max_iter=20, tol=None)
    result = measure(model, convention="replace")
    fresh, sign = result.own_fit.fresh, np.sign(sum(result.witness.changes))
    seeded = (clone(model).set_params(random_state=seed) for seed in fresh.seeds)
    sums = [sign * sum(replay(each, TASKS, result, jointly=False)) for each in seeded]
    assert result.own_fit.random_state not in fresh.seeds
    assert 0 < fresh.lower < result.measured == pytest.approx(np.mean(sums))
    assert fresh.stderr == pytest.approx(np.std(sums, ddof=1) / np.sqrt(len(sums)))
    assert model.random_state is None


def test_words_and_sparse_rows_change_nothing():
    expected = measure(GaussianNB()).measured
    words = Tasks(TASKS.X, np.where(TASKS.y > 0, "yes", "no"), np.array(["a", "b"])[TASKS.task_ids])
    stored_sparse = Tasks(sparse.csr_array(TASKS.X), TASKS.y / 4, TASKS.task_ids)
    assert expected > 0
    assert measure(GaussianNB(), words).measured == expected
    assert measure(GaussianNB(), stored_sparse).measured == pytest.approx(expected)


def test_the_only_row_of_a_class_stays_if_the_learner_needs_it():
    tasks = Tasks(TASKS.X[:5], [1, 1, -1, 1, 1])
    result = measure(SVC(), tasks)
    assert (result.own_fit.immovable_rows, result.refits) == (1, 4)
    assert measure(Amplified(), tasks).refits == 5


@pytest.mark.parametrize("model", [Ridge(), Oblivious()], ids=str)
def test_a_result_is_stored_without_its_test_points(model, tmp_path):
    result = measure(model, convention="replace")
    (tmp_path / "r.json").write_text(result.to_json())
    opened = studies.load_result(tmp_path / "r.json")
    assert (opened, opened.witness.test_points) == (result, ())
    assert "Nothing is proved" in opened._repr_html_()
    plt.close(opened.plot().figure)


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        (Mute(), {}, "Mute gives no scores"),
        (make_pipeline(StandardScaler(), Mute()), {}, "Mute gives no scores"),
        (KMeans(), {}, "KMeans is neither a classifier nor a regressor"),
        ("svm", {}, "estimator or pipeline, not str"),
        (MultiTaskSVC("precomputed"), {}, "name a kernel"),
        (SVC(C=-1), {}, "SVC cannot be fitted on 12 rows of task 0"),
        (SVC(), {"convention": "keep"}, "use the convention refit or replace"),
        (SVC(), {"convention": "swap"}, "convention must be"),
        (SVC(), {"mu": 1}, "only our linear models"),
        (Ridge(), {"loss": "hinge"}, "Ridge is a regressor"),
        (None, {"loss": "logistic"}, "set loss= on the model"),
    ],
)
def test_bad_input_is_refused_by_its_cause(model, options, cause):
    with pytest.raises(ValueError, match=cause):
        measure(model, **options)


def test_the_command_names_kernel_models_as_certify_does(tmp_path):
    file = tmp_path / "rows.csv"
    table = np.column_stack([TASKS.task_ids, TASKS.X, TASKS.y])
    np.savetxt(file, table, delimiter=",", header="task,a,b,c,label", comments="")
    words = "--model svm --set C=3 --kernel gaussian:2 --loss logistic --convention replace"
    run = CliRunner().invoke(command, [str(file), *words.split(), "--refits", "12", "--json"])
    stored = json.loads(run.stdout)
    expected = measure(MultiTaskSVC("gaussian:2", C=3), convention="replace", loss="logistic")
    assert (run.exit_code, stored["proved"], stored["printed"]) == (0, None, None)
    assert stored["measured"] == pytest.approx(expected.measured)
