"""Stability from both sides on the public data: see docs/measurements.md.

    MTLBOUNDS_DATA=DIR python benchmarks/stability.py [REFITS]

The default model, unscaled features and one seed; then the same with independent tasks. For a
regression, `attained` is the change on the worst known sample of the same sizes and domain.
The first lines need no data: they time the refusal of too many tasks, which must grow linearly.
"""

import os
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np

import studies
from mtl_models import LinearMultiTaskClassifier, LinearMultiTaskRegressor, TraceNorm
from studies._audit.square_loss import worst_sample


def attained(result: studies.StabilityResult) -> float:
    """The share of `proved` that the worst known sample reaches."""
    kappa, B = result.kappa, result.y_bound
    tasks = studies.Tasks(*worst_sample(result.sizes, kappa=kappa, B=B, xi=0.7))
    worst = studies.stability(tasks, LinearMultiTaskRegressor(), kappa=kappa, y_bound=B, refits=4)
    return (worst.measured - worst.solver_error) / (result.proved or np.nan)


def refusal(count: int = 20_000) -> str:
    """How long it takes to refuse more tasks than fit in memory, at two numbers of them."""
    lines = []
    for number in (count, 2 * count):
        ids = np.repeat([f"task {task}" for task in range(number)], 2)
        X = np.random.default_rng(0).normal(size=(len(ids), 2))
        start = time.process_time()
        studies.Tasks(X, [1, -1] * number, ids).describe()
        reading = time.process_time() - start
        tasks = studies.Tasks(X, [1, -1] * number, ids)
        start = time.process_time()
        try:
            studies.stability(tasks)
        except studies.InputError:
            seconds = time.process_time() - start
            lines.append(
                f"{number:,} tasks are refused in {seconds:.2f} s, "
                f"{seconds / reading:.1f} times as long as it takes to read and describe them"
            )
    return "\n".join(lines)


def main(refits: int = 300) -> None:
    """Print one line for each data set and penalty."""
    warnings.filterwarnings("ignore", ".*--scale")
    studies.stability(refits=1)  # so that no import or compilation is timed
    print(refusal(), flush=True)
    folder = Path(os.environ["MTLBOUNDS_DATA"])
    columns: dict[str, Any] = {"task": "subject#", "label": "total_UPDRS", "drop": ["motor_UPDRS"]}
    for name, tasks, B in (
        ("digits", None, None),
        ("Landmine", studies.load_tasks(folder / "LandmineData.mat"), None),
        ("School", studies.load_tasks(folder / "school.mat"), 70),
        ("Parkinsons", studies.load_tasks(folder / "parkinsons_updrs.data", **columns), 176),
    ):
        for alpha in (0.1, 0):
            kind = LinearMultiTaskRegressor if B else LinearMultiTaskClassifier
            start = time.process_time()
            r = studies.stability(tasks, kind(TraceNorm(alpha)), y_bound=B, refits=refits, jobs=1)
            seconds = time.process_time() - start
            values = np.array([r.measured, r.upper_at_sample, r.proved, r.printed], dtype=float)
            line = "measured {:.4g}, upper {:.4g}, proved {:.4g}, printed {:.3g}".format(*values)
            line += f"; ratio {values[0] / values[1]:.3f}, {r.refits} refits, {seconds:.1f} s"
            line += f", attained {attained(r):.4f}" if B and alpha else ""
            print(f"{name}, alpha = {alpha}: {line}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
