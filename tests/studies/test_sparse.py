"""Sparse rows stay sparse in the studies, and give the numbers of the same rows as an array."""

import dataclasses
import pickle

import numpy as np
import pytest
from scipy import io, sparse
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

import mtl_models as mm
import studies
from mtl_models import _rows, internal
from mtl_models.internal import Refitter
from rademacher import Features, _pairings
from studies import InputError, Tasks, load_tasks
from studies._certify.proofs.families import pac_bayes
from studies._certify.rows import dependence
from studies._data import limits, selection
from studies._data.selection import UnitScale
from studies._linear.points import ExampleDomain
from studies._stability.forecast import forecasts

RNG = np.random.default_rng(0)
X = RNG.random((240, 30)) * (RNG.random((240, 30)) < 0.2)
X[:, -1] = RNG.normal(size=240) / 3
IDS = np.repeat([1, 2, 3], 80)
Y = np.where(X @ RNG.normal(size=30) > 0, 1.0, -1.0)
DENSE = Tasks(X, Y, IDS)
LINEAR = mm.LinearMultiTaskClassifier(mm.TraceNorm(0.01, 0.05), tol=1e-11)
REGRESSOR = mm.LinearMultiTaskRegressor(mm.TraceNorm(0.01, 0.05), tol=1e-11)


@pytest.fixture(autouse=True)
def never_small(monkeypatch):
    monkeypatch.setattr(_rows, "SMALL", 0)
    monkeypatch.setattr(limits, "FILLED_VALUES", 0)


@pytest.fixture
def tasks():
    found = Tasks(sparse.coo_matrix(X), Y, IDS)
    yield found
    assert "X" not in vars(found), "the rows were made dense"


def test_sparse_tasks_are_the_dense_ones():
    tasks = Tasks(sparse.csc_matrix(X), Y, IDS)
    for copy in (tasks, pickle.loads(pickle.dumps(tasks)), dataclasses.replace(tasks, origin="a")):
        assert sparse.issparse(copy.features)
        assert not copy.features.data.flags.writeable
        assert copy.hash == DENSE.hash
        assert type(copy.X) is np.ndarray
        assert not copy.X.flags.writeable
        assert np.array_equal(copy.X, X)
    assert np.array_equal(tasks.take([5, 2]).features.toarray(), X[[5, 2]])
    assert np.array_equal(tasks.split()[1][0], X[80:160])
    assert np.array_equal(dataclasses.replace(tasks, X=X + 1).X, X + 1)


def test_a_bad_value_is_located():
    with pytest.raises(InputError, match="row 3, column 2: inf"):
        Tasks(sparse.csr_array([[1, 0], [0, 0], [0, np.inf]]), [1, 2, 3])


@pytest.mark.parametrize("layout", ["libsvm", "matrix", "columns", "cells"])
@pytest.mark.parametrize("width", [30, 1_200_000])
def test_readers_keep_rows_sparse(tmp_path, layout, width):
    rows, path = sparse.csr_matrix(X), str(tmp_path / "data.mat")
    rows = sparse.hstack([sparse.csr_matrix((240, width - 30)), rows], format="csr")
    if layout == "libsvm":
        dump_svmlight_file(rows, Y, path := str(tmp_path / "a.svm"), query_id=IDS, zero_based=False)
    elif layout == "cells":
        cells = np.empty((2, 3), dtype=object)
        for t in range(3):
            cells[0, t], cells[1, t] = rows[t + 1 == IDS], Y[t + 1 == IDS]
        io.savemat(path, {"X": cells[0], "Y": cells[1]})
    else:
        io.savemat(path, {"X": rows if layout == "matrix" else rows.T, "y": Y, "task": IDS})
    loaded = load_tasks(path)
    assert (loaded.sizes, loaded.features.shape) == ((80, 80, 80), (240, width))
    np.testing.assert_allclose(loaded.features[:, -30:].toarray(), X, rtol=1e-15)
    if width > 30:
        assert len(loaded.hash) == 64
        with pytest.raises(InputError, match="as a dense matrix"):
            _ = loaded.X


def test_scaling_fills_in_only_the_features_that_it_moves():
    scaled = UnitScale.fit(sparse.csr_array(X))(sparse.csr_array(X))
    assert np.array_equal(scaled.toarray(), UnitScale.fit(X)(X))
    wide = -sparse.eye_array(20_000, format="csr")
    with pytest.raises(InputError, match="fill in the zeros of 20,000 features"):
        UnitScale.fit(wide)(wide)


def test_scaling_never_fills_in_many_zeros_silently(monkeypatch):
    rows = sparse.diags_array(np.repeat([-1.0, 1.0], [60, 40]), format="csr")
    monkeypatch.setattr(selection, "_FEW_FILLED", 1000)
    with pytest.warns(UserWarning, match="has to fill in the zeros of 60 features"):
        UnitScale.fit(rows)(rows)
    monkeypatch.setattr(selection, "MAX_VALUES", 9000)  # above the filled values, below the array
    with pytest.raises(InputError, match="would fill in the zeros of 60 features"):
        UnitScale.fit(rows)(rows)


def test_a_repeated_boolean_entry_counts_once():
    words = sparse.csr_array((np.ones(3, bool), [0, 0, 1], [0, 3]), shape=(1, 2))
    assert np.array_equal(Features([words]).rows(0).toarray(), words.toarray())
    assert np.array_equal(internal.as_csr(words).toarray(), words.toarray())
    assert words.nnz == 3


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (LINEAR, {"scale": True, "against": "constant", "draws": 64}),
        (LINEAR, {"tune": "stability", "set_aside": 0.3}),
        (LINEAR, {"new_tasks": 0.34, "methods": ["holdout"]}),
        (REGRESSOR, {"y_bound": 1, "tune": "stability"}),
        (REGRESSOR, {"y_bound": 1, "protocol": "progressive"}),
        (mm.MultiTaskSVC(C=3), {}),
        (LogisticRegression(tol=1e-10), {}),
        (GaussianNB(), {}),
    ],
)
def test_certificates(tasks, tmp_path, model, options):
    ours, dense = (studies.certify(t, model, **{"draws": 0} | options) for t in (tasks, DENSE))
    found, expected = ({c.method: c.bound for c in r.certificates} for r in (ours, dense))
    assert found == pytest.approx(expected, rel=1e-3)
    assert ours.data_hash == dense.data_hash
    known = np.isin(IDS, IDS[ours.model.train_rows])
    scores = dense.model.decision_function(X[known], tasks=IDS[known])
    predictors = [ours.model]
    if ours.model_hash is not None:
        ours.save_model(tmp_path / "model.npz")
        predictors.append(studies.load_model(tmp_path / "model.npz"))
    for predictor in predictors:
        for rows in (X, tasks.features):
            found = predictor.decision_function(rows[known], tasks=IDS[known])
            np.testing.assert_allclose(found, scores, atol=1e-4)


def test_spherical_posteriors_are_those_of_the_array_at_lambda_zero(tasks, monkeypatch):
    def certificate(data):
        [found] = studies.certify(data, LINEAR, methods=["pac-bayes"], holdout=0).certificates
        return found

    shaped = certificate(DENSE)
    monkeypatch.setattr(pac_bayes, "_MOST_EIGENVECTORS", 0)
    ours = certificate(tasks)
    monkeypatch.setattr(pac_bayes, "_LAMBDAS", np.zeros(1))
    assert ours.inputs == pytest.approx(certificate(DENSE).inputs, rel=1e-4)
    assert ours.inputs != pytest.approx(shaped.inputs, rel=1e-4)
    assert "spherical" in " ".join(ours.details)


def test_the_spectrum_of_wide_rows():
    values, vectors = Features([sparse.csr_array(X)]).spectrum(0, np.arange(9), np.full(1, 2), True)
    np.testing.assert_allclose(vectors * values @ vectors.T, 2 * X[:9] @ X[:9].T + 1)


def test_overlaps_by_blocks(monkeypatch):
    monkeypatch.setattr(_pairings, "_BLOCK_VALUES", 50)
    found = _pairings._overlap(sparse.csr_array(X[:11]), sparse.csr_array(X[11:31]))
    assert found == pytest.approx(np.sum((X[:11].T @ X[:11]) * (X[11:31].T @ X[11:31])))


def test_the_default_says_that_it_tried_no_ridge(tasks):
    assert "No ridge" in " ".join(a.text for a in studies.certify(tasks, draws=0).assumptions)


def test_what_needs_an_array_is_refused_with_the_reason(tasks, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VALUES", 1000)
    with pytest.raises(InputError, match="GaussianNB, which takes no sparse input, would fill in"):
        studies.certify(tasks, GaussianNB())
    with pytest.raises(InputError, match="centring of --tune stability would fill in"):
        studies.certify(tasks, LINEAR, tune="stability")


@pytest.mark.parametrize("check", [dependence.repetitions, dependence.runs])
def test_signs_of_dependence(check):
    used = list(DENSE._members.values())
    for order, alarm in ((np.arange(240), False), (np.arange(240) // 4 * 4, True)):
        ours, dense = (
            list(check(Tasks(rows[order], Y[order], IDS), used, np.random.default_rng(0)))
            for rows in (sparse.csr_array(X), X)
        )
        assert ours == dense
        assert bool(ours) == alarm


@pytest.mark.parametrize("convention", ["keep", "refit"])
def test_the_forecast_of_removals(convention):
    ball, move, K = (
        ExampleDomain(2.0, True, 1.0),
        RNG.normal(size=(3, 31)) / 50,
        np.diag([1.0, 2, 3]) + 0.5,
    )
    ours, dense = (
        next(forecasts(Refitter.fit(LINEAR, rows, Y, IDS, convention), ball, K))
        for rows in (sparse.csr_array(X), X)
    )
    np.testing.assert_allclose(ours.gains((1, 2, 3), move), dense.gains((1, 2, 3), move), atol=1e-5)


def test_stability(tasks):
    few = np.flatnonzero(np.arange(240) % 80 < 3)
    ours, dense = (studies.stability(t.take(few), LINEAR, jobs=1) for t in (tasks, DENSE))
    assert ours.measured == pytest.approx(dense.measured, rel=1e-4)
    assert ours.proved == pytest.approx(dense.proved)
    searched = studies.stability(tasks, LINEAR, refits=8, jobs=1)
    assert 0 < searched.measured < searched.proved


@pytest.mark.parametrize("kernel", ["dot", "gaussian:median"])
def test_curve(tasks, kernel):
    ours, dense = (studies.curve(t, kernels=kernel, s=[1, 2], draws=64) for t in (tasks, DENSE))
    np.testing.assert_allclose(ours.to_frame()["erc"], dense.to_frame()["erc"], rtol=1e-6)
