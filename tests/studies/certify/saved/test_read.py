"""model.npz predicts exactly as the certified predictor does, and says what is wrong with it."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import mtl_models as mm
import studies
from mtl_models import Basis, SharedRidge, SharedRidgeClassifier
from studies._certify.learners.base import FitSettings
from studies._certify.learners.choice import learner_for
from studies._certify.rows.task_rows import TaskRows
from studies._certify.saved.write import model_bytes

rng = np.random.default_rng(0)
X, IDS = rng.normal(size=(240, 3)) * [1, 10, 0.1], np.tile(["b", "é", "a"], 80)
SIGNAL = X[:, 0] + 0.3 * rng.normal(size=240) + (IDS == "a")
LABELS = {
    "two": np.where(SIGNAL > 0, "yes", np.where(IDS == "a", "never", "no")),
    "many": np.digitize(SIGNAL, [-0.5, 0.5]) + 10 + (IDS == "b"),
    "real": SIGNAL,
}
NEW = 3 * X[::-1]  # far enough out to be clipped
SVM = mm.MultiTaskSVC(["gaussian:median", "poly:2:0.1"], s=1.5)
LINEAR = mm.LinearMultiTaskClassifier(mm.MeanRegularised())
HOLDOUT = {"methods": ["holdout"]}
CASES = {
    "kernel": ("two", SVM, {"scale": True, **HOLDOUT}),
    "linear": ("two", LINEAR, {"kappa": 5, "risk": "auc"}),
    "centred": ("two", mm.MultiTaskSVC(), {"tune": "rademacher", "draws": 0}),
    "picked": ("two", SVM, {"protocol": "pick-to-learn"}),
    "many-kernel": ("many", mm.MultiTaskSVC(), {}),
    "many-linear": ("many", LINEAR, {"scale": True}),
    "ridge": ("real", mm.MultiKernelRidge(), {"y_range": (-1, 2), **HOLDOUT}),
    "tuned": ("real", None, {"y_range": (-1, 2)}),
    "progressive": ("real", None, {"y_range": (-1, 2), "protocol": "progressive"}),
}


def certified(name):
    labels, model, options = CASES[name]
    return studies.certify(studies.Tasks(X, LABELS[labels], IDS), model, **options)


def assert_same(predictor, path):
    path.write_bytes(model_bytes(predictor))
    loaded = studies.load_model(path)
    np.testing.assert_array_equal(loaded.predict(NEW, tasks=IDS), predictor.predict(NEW, tasks=IDS))
    assert len(set(loaded.predict(NEW, tasks=IDS).tolist())) > 1
    if "classes" not in np.load(path):
        ours, theirs = (one.decision_function(NEW, tasks=IDS) for one in (loaded, predictor))
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", CASES)
def test_the_file_predicts_to_the_last_bit_and_has_the_reports_hash(name, tmp_path):
    result = certified(name)
    assert_same(result.model, tmp_path / "model.npz")
    result.save_model(tmp_path / "again.npz")
    assert studies.load_model(tmp_path / "again.npz").sha256 == result.model_hash


def trained(kind):
    """What tuning may or may not choose, and a task that has one class."""
    tasks = studies.Tasks(X, SIGNAL, IDS)
    rows = [np.flatnonzero(tasks.task_ids == name) for name in tasks.names]
    basis, y = Basis.linear(X), tasks.y
    if kind == "scaled":
        data = TaskRows(tasks, y, y_range=(-2, 2))
        return learner_for(SharedRidge(basis), FitSettings()).fit(data, rows, rows[0])
    signs = np.where((y > 0) | (tasks.task_ids == "b"), 1.0, -1.0)
    model = SharedRidgeClassifier(basis.gaussian(X[:6], 2))
    data = TaskRows(tasks, signs, [np.array([3, 8])] * 3)
    return learner_for(model, FitSettings()).fit(data, rows, rows[0])


@pytest.mark.parametrize("kind", ["scaled", "landmarks"])
def test_the_ridge_and_a_constant_task(kind, tmp_path):
    assert_same(trained(kind), tmp_path / "model.npz")


def test_an_outside_estimator_is_not_saved_and_the_report_says_so(tmp_path):
    result = studies.certify(studies.Tasks(X, LABELS["two"], IDS), DecisionTreeClassifier())
    assert result.model_hash is None
    with pytest.raises(studies.InputError, match="outside estimator is not saved"):
        result.save_model(tmp_path / "model.npz")
    assert "No model file is saved" in " ".join(str(result).split())


@pytest.fixture(scope="module")
def content():
    return model_bytes(certified("kernel").model)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "format 3, which needs a later release"),
        ({"format": None}, "not a model of mtlbounds"),
        ({"0/0/coef": None}, "damaged: the array '0/0/coef' is missing"),
        ({"0/span": None}, "'0/span' is missing"),
        ({"0/0/intercept": [0.0, 1.0]}, "'0/0/intercept' has the shape"),
        ({"0/0/intercept": [0.0, 1.0, np.nan]}, "finite numbers"),
        ({"0/0/tasks": [0, 1, 3]}, "no positions of tasks"),
        ({"0/0/kind": "forest"}, "'forest', which a later release"),
        ({"0/functions": 0}, "leaves a task without"),
        ({"tasks": np.array([{}, {}, {}])}, "damaged.*pickle"),
    ],
)
def test_a_changed_file_is_refused_with_the_cause(content, change, cause, tmp_path):
    path = tmp_path / "model.npz"
    path.write_bytes(content)
    arrays = dict(np.load(path)) | change
    np.savez(path, **{name: array for name, array in arrays.items() if array is not None})
    with pytest.raises(studies.InputError, match=cause):
        studies.load_model(path)


def test_a_cut_or_flipped_file_is_refused(content, tmp_path):
    path, flipped = tmp_path / "model.npz", bytearray(content)
    with pytest.raises(studies.InputError, match="cannot read"):
        studies.load_model(path)
    flipped[content.index(b"0/0/vectors") + 400] ^= 1
    for damaged in (b"", b"{}", content[:-50], flipped):
        path.write_bytes(damaged)
        with pytest.raises(studies.InputError, match="is damaged"):
            studies.load_model(path)


@pytest.mark.parametrize(
    ("rows", "ids", "cause"),
    [
        (X[:, :2], IDS, "2 features, but the model takes 3"),
        (X * np.nan, IDS, "NaN"),
        (X, None, "pass tasks="),
        (X[:1], ["c"], "unknown task 'c'"),
    ],
)
def test_bad_rows_are_named(content, rows, ids, cause, tmp_path):
    (tmp_path / "model.npz").write_bytes(content)
    with pytest.raises(studies.InputError, match=cause):
        studies.load_model(tmp_path / "model.npz").predict(rows, tasks=ids)
