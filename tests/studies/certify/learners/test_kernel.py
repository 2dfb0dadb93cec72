"""The norms, tolerances and sizes of the kernel models that are certified."""

import re

import numpy as np
import pytest
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline

import mtl_models
import studies
from mtl_models import MultiTaskSVC
from mtl_models.internal import block_norms
from studies import Tasks

X = np.random.default_rng(0).normal(size=(120, 2))
IDS = np.arange(120) % 2
CLASSES, REAL = Tasks(X, X[:, 0] > 0, IDS), Tasks(X, X[:, 0].clip(-0.9, 0.9), IDS)


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_tolerance_that_certify_tightens_gives_no_warning():
    tasks = Tasks(X + np.sign(X[:, :1]) * [0.01, 0], CLASSES.y, IDS)
    result = studies.certify(tasks, MultiTaskSVC("gaussian:8", C=1e6, tol=0.1), draws=0)
    assert result.model.estimator.duality_gap_ < 1e-3 * result.model.estimator.objective_


def test_random_labels_never_beat_chance():
    digits = studies.load_tasks()
    labels = np.random.default_rng(0).choice([-1, 1], len(digits.y))
    tasks = studies.Tasks(digits.X, labels, digits.task_ids, independent_rows=True)
    result = studies.certify(tasks, mtl_models.MultiTaskSVC("gaussian:1", C=100), draws=200)
    assert result.train_error == 0
    assert len(result.certificates) == 5
    assert all(one.bound > 0.5 and not one.informative for one in result.certificates)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_cancellation_under_a_huge_c_does_not_hide_the_norm():
    rng = np.random.default_rng(0)
    tasks = studies.Tasks(rng.normal(size=(300, 130)), rng.choice([-1, 1], 300))
    model = mtl_models.MultiTaskSVC("linear", C=1e10, max_iter=5)
    result = studies.certify(tasks, model, holdout=0, draws=0)
    assert result.best().bound > 0.5


def test_norms_are_upper_ends_even_where_the_sum_cancels():
    rng = np.random.default_rng(0)
    half = rng.integers(-9, 9, (40, 3)).astype(float)
    X = np.vstack([half, half])
    for _ in range(20):
        small, large = rng.integers(-9, 9, 80), rng.integers(10**9, 10**10, 40)
        c = small + np.concatenate([large, -large]).astype(float)
        assert block_norms([(X @ X.T)[None]], [c[None]]) >= np.linalg.norm(small @ X)


def test_nystroem_certifies_what_the_kernel_model_cannot(monkeypatch):
    monkeypatch.setenv("MTLBOUNDS_MEMORY_GIB", "0.01")
    X, ids = np.random.default_rng(0).normal(size=(1400, 2)), np.arange(1400) % 2
    tasks = studies.Tasks(X, np.hypot(*X.T) > 1.18, ids)
    with pytest.raises(studies.InputError, match=r"over the limit.*Nystroem"):
        mtl_models.MultiTaskSVC().fit(X, tasks.y, tasks=ids)
    with pytest.raises(studies.InputError, match="over the limit") as refusal:
        studies.certify(tasks, mtl_models.MultiTaskSVC())
    advice = re.search(r"make_pipeline\(.*\)\)\)", str(refusal.value))[0]
    names = {name: getattr(mtl_models, name) for name in ("LinearMultiTaskClassifier", "TraceNorm")}
    advised = eval(advice, names | {"make_pipeline": make_pipeline, "Nystroem": Nystroem})
    assert studies.certify(tasks, advised).best().bound < 0.1  # far beyond any plane on a disc
