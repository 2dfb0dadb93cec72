"""The classes other than Li's: their bounds, and the speed of the trace-norm ERC.

    MTLBOUNDS_DATA=folder python benchmarks/classes.py [speed] [table] [enumerate]

The folder holds letter.npz and school.mat. Times are CPU times on one thread, the best of three.
"""

import math
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import rademacher
import studies
from rademacher import Features, classes
from rademacher.internal import class_from_spec

DRAWS = 4096
SEEDS = 8
Rows = list[np.ndarray]


def data_sets() -> dict[str, Rows]:
    folder, pairs = Path(os.environ["MTLBOUNDS_DATA"]), "c/e,g/y,m/n,a/g,i/j,a/o,f/t,h/n"
    letter = studies.load_tasks(folder / "letter.npz", pairs=pairs, per_class=100, pick="first")
    school = studies.load_tasks(folder / "school.mat")
    mean, deviation = school.X.mean(axis=0), school.X.std(axis=0)
    return {
        "Letter, pixels": [X for X, _ in letter.split()],
        "School, raw": [X for X, _ in school.split()],
        "School, standardised": [
            (X - mean) / np.where(deviation > 0, deviation, 1) for X, _ in school.split()
        ],
    }


def seconds(work: Callable[[], object]) -> float:
    best = math.inf
    for _ in range(3):
        start = time.process_time()
        work()
        best = min(best, time.process_time() - start)
    return best


def numpy_suprema(rows: Rows, suprema: list[np.ndarray]) -> None:
    """The baseline: one matrix product per task, and one batched SVD without vectors."""
    rng = np.random.default_rng(len(suprema))
    G = np.empty((DRAWS // 2, len(rows), rows[0].shape[1]))
    for t, X in enumerate(rows):
        signs = 2.0 * rng.integers(0, 2, (len(G), len(X)), dtype=np.int8) - 1
        G[:, t] = signs @ (2 * X / (len(rows) * len(X)))
    suprema.append(np.linalg.svd(G, compute_uv=False)[:, 0])


def speed() -> None:
    print("Trace norm: time to equal standard error, against NumPy with an SVD per draw")
    print(f"{'':22} NumPy us/draw  ours us/draw  variance ratio  speed-up")
    for name, rows in data_sets().items():
        suprema: list[np.ndarray] = []
        plain = seconds(partial(numpy_suprema, rows, suprema)) / (DRAWS // 2)
        ours = partial(rademacher.erc, of=classes.Schatten(1), draws=DRAWS, jobs=1)
        estimates = [ours(Features(rows), seed=seed) for seed in range(SEEDS)]
        fast = seconds(lambda: ours(Features(rows))) / estimates[0].draws  # noqa: B023
        gain = np.var(suprema, ddof=1) / np.mean([e.stderr**2 * e.draws for e in estimates])
        print(
            f"{name:22} {1e6 * plain:13.1f} {1e6 * fast:13.1f} {gain:15.1f} "
            f"{gain * plain / fast:9.0f}"
        )


def table() -> None:
    print("ERC at R = 1 (lower and upper bound over it)")
    sets, worst = {name: Features(rows) for name, rows in data_sets().items()}, 0.0
    print("| Class | " + " | ".join(sets) + " |")
    specs = "schatten:1 schatten:1.5 covariance l2q:1 l2q:1.5 l1 linf1 low-rank-sparse dirty"
    for spec in specs.split():
        cells = []
        for data in sets.values():
            of = class_from_spec(spec, tasks=len(data.sizes))
            erc = rademacher.erc(data, of=of, draws=DRAWS)
            low, high = rademacher.lower_bound(data, of=of), rademacher.upper_bound(data, of=of)
            cells.append(f"{erc.value:.3g} ({low / erc.value:.2f}, {high / erc.value:.2f})")
            worst = max(worst, erc.stderr / erc.value)
        print(f"| `{spec}` | " + " | ".join(cells) + " |")
    print(f"The largest standard error is {worst:.2%}")


def enumerate_(samples: int = 160) -> None:
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "rademacher"))
    from test_class_bounds import check_sample

    print(f"No bound fails on {sum(check_sample(100 + n) for n in range(samples))} instances")


if __name__ == "__main__":
    parts = {"speed": speed, "table": table, "enumerate": enumerate_}
    with threadpool_limits(1):
        for part in sys.argv[1:] or parts:
            parts[part]()
