"""Convergence over the whole range of the exponents, and the compiled parts by second routes."""

import itertools
from math import inf

import cvxpy as cp
import numpy as np
import pytest

import studies
from mtl_models import MultiTaskSVC
from mtl_models._kernel.solvers import arrow_qp
from mtl_models._kernel.solvers.multi_kernel import KernelProblem
from mtl_models._kernel.solvers.task_svms import TaskSVMs
from mtl_models.kernels import gram_matrices
from rademacher import lp

KERNELS = [*(f"gaussian:2^{k}" for k in (-7, -5, -3, -1, 0, 1, 3, 5, 7)), "linear", "poly:2"]
S = [1, 1.1, 1.5, 2, 4, 10, 100, inf]


def failures(grams, signs):
    problem, failed = KernelProblem(grams, signs), []
    for s, r in itertools.product(S, [1, 1.5, 2, inf]):
        problem.reset()
        for C in (0.01, 1, 1000):
            fit = problem.solve("group-norm", C=C, s=s, r=r)
            closed = s < 2 or fit.gap <= 1e-4 * fit.objective
            if not (fit.converged and closed and fit.lower <= fit.objective * (1 + 1e-12)):
                failed.append((s, r, C))
    return failed


def test_sweep_on_45_tasks_of_20_rows(make_sample):
    sample = make_sample(sizes=[20] * 45, kernels=KERNELS)
    assert failures(sample.grams, sample.signs) == []


def test_sweep_on_letter(data_dir):
    pairs = "c/e,g/y,m/n,a/g,i/j,a/o,f/t,h/n"
    parts = studies.load_tasks(
        data_dir / "letter.npz", pairs=pairs, per_class=100, pick="first"
    ).split()
    signs = [np.where(y == y[0], 1.0, -1.0) for _, y in parts]
    assert failures([gram_matrices(KERNELS, X) for X, _ in parts], signs) == []


@pytest.mark.parametrize("s", S)
def test_one_kernel_reaches_a_gap_of_1e_10(make_sample, s):
    sample = make_sample(sizes=[30, 60, 90], kernels=["gaussian:median"])
    for C in (0.1, 100):
        fit = KernelProblem(sample.grams, sample.signs).solve(
            "group-norm", C=C, s=s, r=1, tol=1e-10
        )
        assert fit.gap <= 1e-10 * fit.objective


@pytest.mark.parametrize(("s", "r"), [(1, 2), (1.1, 2), (1.2, 1.5), (1.5, 1), (1.5, 2)])
def test_below_s_2_the_gap_is_primal_minus_dual(sample, s, r):
    """The dual's maximum over theta, and the best multiple of beta, here by grids."""
    svm = MultiTaskSVC(sample.kernels, C=100, s=s, r=r, tol=1e-6)
    beta = svm.fit(sample.X, sample.y, tasks=sample.tasks).dual_coef_
    forms = [grams @ beta[i] @ beta[i] for grams, i in zip(sample.grams, sample.rows, strict=True)]
    a, b = np.triu_indices(401)
    thetas = (np.stack([a, b - a, 400 - b]) / 400) ** (1 / r)
    largest, c = lp.dual_norm(np.sqrt(forms @ thetas).T, s=s).max() ** 2, np.linspace(0, 1, 2001)
    dual = (c * np.abs(beta).sum() - c**2 * largest / 2).max()
    assert -1e-6 <= (svm.duality_gap_ - (svm.objective_ - dual)) / svm.objective_ < 1e-4


@pytest.mark.parametrize("q", [1, 1.5, 2])
def test_sparse_below_p_1_is_stationary_for_its_own_tangent(sample, q):
    """With the slopes of the penalty as fixed weights, the convex problem has the same solution."""
    fit = KernelProblem(sample.grams, sample.signs).solve("sparse", C=2, p=0.5, q=q, tol=1e-7)
    norms = np.linalg.norm(fit.theta * np.sqrt(fit.forms), q, axis=0)
    used = norms > 0
    assert fit.converged and 0 < used.sum() < 3 and 0 < fit.lower < fit.objective
    slopes = 0.5 / np.sqrt(norms[used])
    grams = [stack[used] / slopes[:, None, None] ** 2 for stack in sample.grams]
    tangent = KernelProblem(grams, sample.signs).solve("sparse", C=2, p=1, q=q, tol=1e-7)
    assert tangent.objective + np.sqrt(norms).sum() / 2 == pytest.approx(fit.objective, rel=1e-6)


def test_hessians_match_differences_of_gradients(sample):
    svms, theta = TaskSVMs(sample.grams, sample.signs), np.array([0.2, 0.5, 0.3])
    hessians = svms.hessians(svms.solve(theta, 3.0, 1e-13))
    for m, change in enumerate(1e-6 * np.eye(3)):
        above, below = (svms.solve(theta + sign * change, 3.0, 1e-13).forms for sign in (1, -1))
        np.testing.assert_allclose(hessians[:, m], (below - above) / 4e-6, rtol=1e-5, atol=1e-6)


def test_the_arrow_program_matches_cvxpy():
    rng = np.random.default_rng(0)
    roots = rng.normal(size=(3, 4, 4))
    own = roots @ roots.transpose(0, 2, 1)
    hessian, gradient = np.concatenate([own, [own.sum(0) + np.eye(4)]]), rng.normal(size=(4, 4))
    normal, room = np.outer([1, 0, 1, 1], np.ones(4)), np.full((4, 4), 0.3)
    step = arrow_qp.solve(gradient, hessian, own, normal, room, 1.0)
    d = cp.Variable((4, 4))
    curved = sum(cp.sum_squares(roots[b].T @ (d[b] + d[3])) for b in range(3)) + cp.sum_squares(
        d[3]
    )
    model = cp.vdot(gradient, d) + curved / 2
    constraints = [d >= -room, cp.sum(cp.multiply(normal, d), axis=1) == 0]
    least = cp.Problem(cp.Minimize(model), constraints).solve(solver="CLARABEL")
    d.value = step
    assert model.value == pytest.approx(least, rel=2e-3)
    assert max(np.max(constraint.violation()) for constraint in constraints) < 1e-6


def test_a_path_into_and_out_of_s_2_reaches_the_optima_of_cold_starts(make_sample):
    sample = make_sample(sizes=[15, 30, 60], kernels=["gaussian:1"])
    path = KernelProblem(sample.grams, sample.signs)
    for s, C in [(2, 1), (2.1, 1), (2, 1), (4, 1), (2, 30), (2, 0.1), (1.5, 0.1), (2, 0.1)]:
        warm = path.solve("group-norm", C=C, s=s, r=2, tol=1e-8)
        cold = KernelProblem(sample.grams, sample.signs).solve(
            "group-norm", C=C, s=s, r=2, tol=1e-8
        )
        assert warm.converged
        assert warm.objective == pytest.approx(cold.objective, rel=1e-7)


def test_s_2_does_without_the_search_for_scales_which_is_slow_to_compile(make_sample, monkeypatch):
    monkeypatch.delattr("mtl_models._kernel.solvers.task_svms.balance")
    sample = make_sample(sizes=[15, 30], kernels=KERNELS)
    assert KernelProblem(sample.grams, sample.signs).solve("group-norm", s=2, r=2).converged
