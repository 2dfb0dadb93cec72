"""Speed and memory of the ERC estimator, as ratios to baselines measured in the same run.

    MTLBOUNDS_DATA=folder python benchmarks/erc.py

The folder holds letter.npz. Times on one thread are CPU times; the best of several repeats counts.
"""

import math
import os
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cvxpy as cp
import numpy as np
from threadpoolctl import threadpool_limits

import rademacher
import studies
from mtl_models.kernels import gram_matrices

DRAWS = 10_000
WIDTHS = [f"gaussian:2^{k}" for k in (-7, -5, -3, -1, 0, 1, 3, 5, 7)]
Grams = list[np.ndarray]


def seconds(work: Callable[[], object], repeats: int, clock: Callable = time.process_time) -> float:
    work()
    best = math.inf
    for _ in range(repeats):
        start = clock()
        work()
        best = min(best, clock() - start)
    return best


def numpy_forms(grams: Grams, draws: int = DRAWS) -> np.ndarray:
    """The baseline: one float64 matrix product per task and kernel."""
    rng = np.random.default_rng(0)
    forms = np.empty((draws, len(grams), len(grams[0])))
    for t, stack in enumerate(grams):
        signs = 2.0 * rng.integers(0, 2, (draws, stack.shape[1]), dtype=np.int8) - 1
        for m, gram in enumerate(stack):
            forms[:, t, m] = np.einsum("di,di->d", signs @ gram, signs) / len(gram) ** 2
    return forms


def numpy_stderr(grams: Grams, s: float) -> float:
    """The baseline estimator, for one kernel or for s = r = 2."""
    forms = numpy_forms(grams)
    if forms.shape[2] == 1:
        suprema = np.linalg.norm(np.sqrt(forms[..., 0]), rademacher.lp.dual_exponent(s), axis=1)
    else:
        suprema = np.sqrt(np.linalg.norm(forms.sum(axis=1), axis=1))
    return 2 / len(grams) * suprema.std(ddof=1) / math.sqrt(DRAWS)


def equal_error(grams: Grams) -> None:
    print("Time to equal standard error, one kernel, Walsh blocks against NumPy")
    print("    s  NumPy ms  ours ms  variance ratio  speed-up  with validation")
    for s in (1, 1.5, 2, math.inf):
        ours = partial(rademacher.erc, grams, s=s, jobs=1, validate=False)
        variance = np.mean([ours(seed=seed).stderr ** 2 for seed in range(40)])
        gain = numpy_stderr(grams, s) ** 2 / variance
        plain, fast = seconds(partial(numpy_stderr, grams, s), 8), seconds(ours, 300)
        checked = seconds(partial(ours, validate=True), 100)
        print(
            f"{s:5g} {1e3 * plain:9.0f} {1e3 * fast:8.2f} {gain:15.1f} "
            f"{gain * plain / fast:9.0f} {gain * plain / checked:16.0f}"
        )


def independent_draws(grams: Grams) -> None:
    ours = partial(rademacher.erc, grams, sampler="iid", jobs=1, validate=False)
    plain, fast = seconds(partial(numpy_stderr, grams, 2), 4), seconds(ours, 25)
    checked = seconds(partial(ours, validate=True), 25)
    print("\nIndependent draws, nine kernels, s = r = 2")
    print(f"NumPy {plain:.2f} s, ours {fast:.3f} s: {plain / fast:.1f} times, ", end="")
    print(f"{plain / checked:.1f} with validation")


def two_threads(one: Grams, nine: Grams) -> None:
    print("\nWall time, nine kernels unless said\ncase                   1 thread ms  2 threads ms")
    for name, grams, options in [
        ("one kernel, s = 1", one, {"s": 1}),
        ("Walsh, s = 4", nine, {"s": 4}),
        ("Walsh, s = 1.2", nine, {"s": 1.2}),
        ("independent, s = 2", nine, {"sampler": "iid"}),
    ]:
        ours = partial(rademacher.erc, grams, validate=False, **options)
        times = [seconds(partial(ours, jobs=jobs), 15, time.perf_counter) for jobs in (1, 2)]
        print(f"{name:22} {1e3 * times[0]:11.1f} {1e3 * times[1]:13.1f}")


def cvxpy_seconds(forms: np.ndarray, s: float, r: float) -> float:
    """Time per re-solve of a parametrised problem by Clarabel, in the faster of two cone forms."""
    times = []
    for approx in (True, False):
        data, theta = cp.Parameter(forms.shape[1:], nonneg=True), cp.Variable(9, nonneg=True)
        terms = cp.power(data @ theta, rademacher.lp.dual_exponent(s) / 2, approx=approx)
        problem = cp.Problem(cp.Maximize(cp.sum(terms)), [cp.pnorm(theta, r, approx=approx) <= 1])

        def solve_all(data: cp.Parameter = data, problem: cp.Problem = problem) -> None:
            for draw in forms:
                data.value = draw / draw.max()
                problem.solve(solver=cp.CLARABEL)

        times.append(seconds(solve_all, 1) / len(forms))
    return min(times)


def suprema(grams: Grams) -> None:
    forms = numpy_forms(grams, 5000)
    print(
        "\nSupremum to 1e-8, against CVXPY with Clarabel\n    s     r  CVXPY us  ours us  speed-up"
    )
    for r in (1, 1.5, 2):
        for s in (2.5, 4, math.inf):
            ours = seconds(partial(rademacher.supremum, forms, s=s, r=r, jobs=1), 5) / len(forms)
            conic = cvxpy_seconds(forms[:40], s, r)
            print(f"{s:5g} {r:5g} {1e6 * conic:9.0f} {1e6 * ours:8.2f} {conic / ours:9.0f}")
    print("\nBranch and bound\n    s     r  ours us  widest bracket")
    for s, r in [(1.05, 2), (1.2, 2), (1.2, 1.5), (1.5, 1.2)]:
        solve = partial(rademacher.supremum, forms, s=s, r=r, jobs=1)
        found = solve()
        widest = (found.upper / found.lower).max() - 1
        print(f"{s:5g} {r:5g} {1e6 * seconds(solve, 1) / len(forms):8.1f} {widest:15.1e}")


def scaling(X: np.ndarray) -> None:
    print("\nGrowth, one kernel; the peak is what Python and NumPy allocate besides the Grams")
    print("sampler    T     N    draws  Grams MB       ms  ms per MB  peak MB")
    rng = np.random.default_rng(0)
    for T, N, draws in [(8, 200, DRAWS), (8, 2000, DRAWS), (450, 200, DRAWS), (8, 200, 10**6)]:
        grams = [gram_matrices("gaussian:128", X[rng.choice(len(X), N)]) for _ in range(T)]
        size = sum(stack.nbytes for stack in grams) / 1e6
        for sampler in ("walsh", "iid"):
            options = {"sampler": sampler, "draws": draws, "jobs": 1, "validate": False}
            ours = partial(rademacher.erc, grams, s=1.5, **options)
            ms = 1e3 * seconds(ours, 2)
            tracemalloc.start()
            ours()
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            print(
                f"{sampler:7} {T:4} {N:5} {draws:8} {size:9.1f} {ms:8.1f} {ms / size:10.2f} "
                f"{peak:8.1f}"
            )


def main() -> None:
    path = Path(os.environ["MTLBOUNDS_DATA"]) / "letter.npz"
    tasks = studies.load_tasks(
        path, pairs="c/e,g/y,m/n,a/g,i/j,a/o,f/t,h/n", per_class=100, pick="first"
    )
    nine = [gram_matrices(WIDTHS, X) for X, _ in tasks.split()]
    one = [stack[-1:] for stack in nine]
    with threadpool_limits(1):
        equal_error(one)
        independent_draws(nine)
        suprema(nine)
        two_threads(one, nine)
        scaling(studies.load_tasks(path).X)


if __name__ == "__main__":
    main()
