"""Posteriors of low rank, against Gaussians that are built in feature space."""

import numpy as np
import pytest
from scipy.stats import norm

import mtl_models
import studies
from studies._certify.proofs.axes import leading_axes, principal_axes
from studies._certify.proofs.families import pac_bayes


def features(rows, width, decay):
    return np.random.default_rng(0).normal(size=(rows, width)) * decay ** np.arange(width)


def axes_in_feature_space(psi, rank):
    """The same axes with no Gram matrix, from singular vectors."""
    columns = np.linspace(0, len(psi) - 1, rank).astype(int)
    span = np.linalg.svd(psi @ psi[columns].T, full_matrices=False)[0]
    _, lengths, axes = np.linalg.svd(span.T @ psi, full_matrices=False)
    return axes[lengths**2 > 1e-6 * (psi**2).sum()]


@pytest.mark.parametrize(("width", "decay"), [(30, 0.9), (100, 1.0), (30, 0.3), (3, 1.0)])
def test_a_posterior_of_low_rank_against_its_covariance_matrix(monkeypatch, width, decay):
    monkeypatch.setattr(pac_bayes, "_MUS", np.array([2.0]))
    psi = features(60, width, decay)
    margins, weights = psi[:, 0] + 0.5, np.full(60, 1 / 60)
    (mu,), (gibbs,), shaping = pac_bayes._posteriors(margins, weights, leading_axes(psi @ psi.T, 8))

    axes = axes_in_feature_space(psi, 8)
    spreads = ((psi @ axes.T) ** 2).sum(axis=0)
    for index, strength in enumerate(pac_bayes._LAMBDAS / (psi**2).sum(axis=1).mean()):
        covariance = np.linalg.inv(np.eye(width) + strength * (axes.T * spreads) @ axes)
        divergence = (np.trace(covariance) - width - np.linalg.slogdet(covariance)[1]) / 2
        variances = np.einsum("ij,jk,ik->i", psi, covariance, psi)
        error = norm.sf(mu * margins / np.sqrt(variances)).mean()
        variances += 1e-6 * np.sign(margins) * (psi**2).sum(axis=1)
        with_allowance = norm.sf(mu * margins / np.sqrt(variances)).mean()
        assert shaping[index] == pytest.approx(divergence, rel=1e-6, abs=1e-9)
        assert error <= gibbs[index] + pac_bayes._GIBBS_ROUNDING  # as the certificate adds it
        assert gibbs[index] == pytest.approx(with_allowance, rel=1e-9)


def test_enough_axes_are_the_principal_ones_and_rounding_stays_within_its_allowance():
    psi = features(200, 6, 0.4)
    ours = leading_axes(psi @ psi.T, 20)
    vectors, lengths, _ = np.linalg.svd(psi, full_matrices=False)
    exact = principal_axes(lengths**2, vectors)
    errors = np.abs(ours.squares[:, ::-1] - exact.squares).sum(axis=1) + np.abs(ours.remainders)
    assert (errors < ours.rounding / 100).all()


def test_rows_of_zeros_have_no_axis():
    assert leading_axes(np.zeros((5, 5)), 2).squares.shape == (5, 0)


@pytest.mark.parametrize("method", ["pac-bayes", "pac-bayes-prior"])
def test_certify_decomposes_no_large_matrix_and_loses_little(monkeypatch, method):
    def certificate():
        tasks = studies.synthetic_tasks(sizes=[300, 300], n_features=3)
        model = mtl_models.MultiTaskSVC("gaussian:1", C=10)
        [found] = studies.certify(tasks, model, methods=[method], holdout=0).certificates
        return found

    full = certificate()
    sizes, eigh = [], np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: sizes.append(len(matrix)) or eigh(matrix))
    monkeypatch.setattr(pac_bayes, "_MOST_DECOMPOSED", 100)
    monkeypatch.setattr(pac_bayes, "_RANK", 60)
    low_rank = certificate()
    assert max(sizes) == 60
    assert "at most 60 axes" in " ".join(low_rank.details)
    assert low_rank.bound == pytest.approx(full.bound, rel=1e-3)
    assert low_rank.bound < 0.5
