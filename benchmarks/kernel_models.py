"""Speed of MultiTaskSVC, as ratios to baselines measured in the same run.

    MTLBOUNDS_DATA=folder python benchmarks/kernel_models.py

The folder holds letter.npz and usps.npz. Times are CPU times on one thread, from features to a
trained model, so kernel evaluation counts on both sides. Compilation does not.
"""

import math
import os
import time
from collections.abc import Callable
from pathlib import Path

import cvxpy as cp
import numpy as np
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import studies
from mtl_models import MultiTaskSVC
from mtl_models.kernels import Gaussian
from rademacher import lp

WIDTHS = 2.0 ** np.array([-7, -5, -3, -1, 0, 1, 3, 5, 7])
PAIRS = "c/e,g/y,m/n,a/g,i/j,a/o,f/t,h/n"
C, TOL = 1.0, 1e-4


def plain_grams(tasks: studies.Tasks) -> tuple[list[np.ndarray], list[np.ndarray]]:
    parts = tasks.split()
    grams = [
        np.exp(euclidean_distances(X, squared=True) / -WIDTHS[:, None, None]) for X, _ in parts
    ]
    return grams, [np.where(y == np.unique(y)[1], 1.0, -1.0) for _, y in parts]


def alternation(
    tasks: studies.Tasks, s: float, r: float, goal: float
) -> tuple[float, float, int, float]:
    """The dissertation's block descent on (4.25): cold SVC fits, then theta, then lambda.

    Returns the time at which its objective first came within TOL of `goal`, and the time, rounds
    and objective at which its own linearised gap, the one that MultiTaskSVC stops on, fell to TOL.
    """
    start, reached = time.process_time(), math.nan
    grams, signs = plain_grams(tasks)
    theta = np.full(len(WIDTHS), len(WIDTHS) ** (-1 / r))
    scale = np.full(len(grams), len(grams) ** (1 - 2 / s))
    forms = np.empty((len(grams), len(WIDTHS)))
    for rounds in range(1, 5000):
        loss = total = 0.0
        for t, (stack, y) in enumerate(zip(grams, signs, strict=True)):
            svc = SVC(C=C, kernel="precomputed", tol=TOL).fit(
                np.tensordot(scale[t] * theta, stack, 1), y
            )
            beta = np.zeros(len(y))
            beta[svc.support_] = svc.dual_coef_[0]
            products = stack @ beta
            forms[t], total = products @ beta, total + y @ beta
            loss += C * np.maximum(1 - y * (scale[t] * theta @ products + svc.intercept_), 0).sum()
        parts = (scale[:, None] * theta) ** 2 * forms  # |w_tm|^2
        objective = lp.norm(scale * np.sqrt(forms @ theta), p=s) ** 2 / 2 + loss
        if math.isnan(reached) and objective <= goal * (1 + TOL):
            reached = time.process_time() - start
        pull, combined = scale @ forms, lp.norm(forms @ theta, p=lp.dual_exponent(s) / 2)
        dual = total - (combined + lp.dual_norm(pull, s=r) - pull @ theta) / 2
        if objective - dual <= TOL * objective:
            return reached, time.process_time() - start, rounds, objective
        theta = (parts.T @ (1 / scale)) ** (1 / (r + 1))
        theta = np.maximum(theta / lp.norm(theta, p=r), 1e-100)
        norms = np.sqrt(parts @ (1 / theta))
        scale = (norms / lp.norm(norms, p=s)) ** (2 - s)
    raise RuntimeError("the alternation did not converge")


def conic_dual(tasks: studies.Tasks) -> float:
    """(4.24) at s = 4, r = 1, by its dual: max sum(alpha) - max_theta |q theta|_(2/3) / 2."""
    grams, signs = plain_grams(tasks)
    shares, ceiling = cp.Variable(len(grams), nonneg=True), cp.Variable()
    total, pulls, constraints = 0, 0, [cp.norm(shares, 2) <= 1]
    for t, (stack, y) in enumerate(zip(grams, signs, strict=True)):
        alpha = cp.Variable(len(y), bounds=[0, C])
        roots = np.linalg.cholesky(stack + 1e-10 * np.eye(len(y))) * y[:, None]
        roots[np.abs(roots) < 1e-12] = 0
        pulls += cp.hstack([cp.quad_over_lin(root.T @ alpha, shares[t]) for root in roots])
        total += cp.sum(alpha)
        constraints.append(y @ alpha == 0)
    problem = cp.Problem(cp.Maximize(total - ceiling / 2), [*constraints, pulls <= ceiling])
    return problem.solve(solver=cp.CLARABEL, max_threads=1)


def timed(work: Callable[[], float]) -> tuple[float, float]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def ours(tasks: studies.Tasks, s: float, r: float, repeats: int) -> tuple[float, float, int]:
    svm = MultiTaskSVC([Gaussian(width) for width in WIDTHS], C=C, s=s, r=r, tol=TOL)
    runs = [
        timed(lambda: svm.fit(tasks.X, tasks.y, tasks=tasks.task_ids).objective_)
        for _ in range(repeats)
    ]
    return *min(runs), svm.n_iter_


def main() -> None:
    folder = Path(os.environ["MTLBOUNDS_DATA"])
    letter = studies.load_tasks(folder / "letter.npz", pairs=PAIRS, per_class=100, pick="first")
    small = studies.load_tasks(
        folder / "usps.npz", pairs="all", per_class=10, pick="first", scale=True
    )
    large = studies.load_tasks(folder / "letter.npz", pairs="c/e,a/o", per_class=1000, pick="first")
    cases = [
        ("Letter, 8 x 200", letter, 7),
        ("USPS, 45 x 20", small, 2),
        ("Letter, 2 x 2000", large, 1),
    ]
    print(
        "| s = 1.5 | r | ours | solves | alternation | rounds | ratio "
        "| if told the optimum | objectives differ by |"
    )
    print("|---|---|---|---|---|---|---|---|---|")
    for name, tasks, repeats in cases:
        for r in (1, 2):
            seconds, objective, solves = ours(tasks, 1.5, r, repeats + 1)
            runs = [alternation(tasks, 1.5, r, objective) for _ in range(repeats)]
            reached, stopped, rounds, theirs = np.min(runs, axis=0)
            print(
                f"| {name} | {r} | {seconds:.3f} s | {solves} | {stopped:.2f} s | {rounds:.0f} "
                f"| {stopped / seconds:.1f} | {reached / seconds:.1f} "
                f"| {objective / theirs - 1:.0e} |",
                flush=True,
            )
    seconds, objective, _ = ours(letter, 4, 1, 3)
    baseline, optimum = timed(lambda: conic_dual(letter))
    print(
        f"\nLetter, 8 x 200, s = 4, r = 1: ours {seconds:.3f} s, CVXPY {baseline:.1f} s, ratio "
        f"{baseline / seconds:.0f}; objectives differ by {objective / optimum - 1:.0e}"
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
