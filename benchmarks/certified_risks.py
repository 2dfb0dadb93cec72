"""Certificates beside test errors: Landmine's balanced error and AUC, and a multi-task gain.

    python benchmarks/certified_risks.py landmine|gain [SEEDS]

Each seed keeps 20 % of the rows for a test, and gives the rest to `studies.certify` with its
defaults. Landmine is found through MTLBOUNDS_DATA, and its rows are declared independent.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import train_test_split

import studies


def split(tasks: studies.Tasks, seed: int, strata: np.ndarray) -> Iterator[studies.Tasks]:
    rest, test = train_test_split(
        np.arange(len(tasks.y)), test_size=0.2, random_state=seed, stratify=strata
    )
    return (studies.Tasks(tasks.X[i], tasks.y[i], tasks.task_ids[i]) for i in (rest, test))


def mean_over_tasks(metric: Callable, test: studies.Tasks, outputs: np.ndarray) -> float:
    own = [test.task_ids == name for name in test.names]
    return np.mean([metric(test.y[rows], outputs[rows]) for rows in own])


def landmine(seed: int) -> dict[str, float]:
    tasks = studies.load_tasks(Path(os.environ["MTLBOUNDS_DATA"]) / "LandmineData.mat")
    rest, test = split(tasks, seed, np.column_stack([tasks.task_ids, tasks.y]))
    balanced, auc = (
        studies.certify(rest, risk=risk, independent_rows=True, seed=seed, jobs=1)
        for risk in ("balanced-error", "auc")
    )
    labels = balanced.model.predict(test.X, tasks=test.task_ids)
    scores = auc.model.decision_function(test.X, tasks=test.task_ids)
    return {
        "balanced error, at most": balanced.best().bound,
        "balanced error, test": 1 - mean_over_tasks(balanced_accuracy_score, test, labels),
        "AUC, at least": 1 - auc.best().bound,
        "AUC, test": mean_over_tasks(roc_auc_score, test, scores),
    }


def gain(seed: int) -> dict[str, float]:
    """200 tasks of 12 to 40 rows, whose weights are about 0.3 from a common unit vector.

    All of these rows are certified; the test has 200 fresh rows of each task.
    """
    rng = np.random.default_rng(seed)
    weights = (1 + 0.3 * rng.normal(size=(200, 20))) / np.sqrt(20)

    def draw(sizes: np.ndarray | int) -> studies.Tasks:
        ids = np.repeat(np.arange(200), sizes)
        X = rng.normal(size=(len(ids), 20))
        return studies.Tasks(X, np.sign((X * weights[ids]).sum(axis=1)), ids)

    tasks, test = draw(rng.integers(12, 41, 200)), draw(200)
    result = studies.certify(tasks, against="independent", seed=seed, jobs=1)
    return {
        "error, at most": result.best().bound,
        "error, test": np.mean(result.model.predict(test.X, tasks=test.task_ids) != test.y),
        "baseline": result.baseline,
        "gain, at least": result.gain.lower,
        "gain, held out": result.gain.measured,
    }


if __name__ == "__main__":
    study = {"landmine": landmine, "gain": gain}[sys.argv[1]]
    runs = []
    for seed in range(int(sys.argv[2]) if sys.argv[2:] else 5):
        runs.append(study(seed))
        print(seed, *(f"{value:.4f}" for value in runs[-1].values()), flush=True)
    for name in runs[0]:
        print(f"{name}: {np.mean([run[name] for run in runs]):.4f}")
    print(f"{time.process_time():.0f} CPU seconds")
