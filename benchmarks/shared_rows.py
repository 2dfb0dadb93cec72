"""Certificates where tasks share rows or groups, or are tiny, as means over five seeds.

    MTLBOUNDS_DATA=... python benchmarks/shared_rows.py [CASE ...]

All rows are certified, so the measured risk is that on the held-out rows. The rows, or for the
health insurance data the people, are declared independent.
"""

import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import studies

DATA = Path(os.environ["MTLBOUNDS_DATA"])


def six_targets() -> studies.Tasks:
    """Six questions about each of 2,000 USPS digits."""
    usps = np.load(DATA / "usps.npz")
    rows = np.random.default_rng(0).permutation(11000)[:2000]
    X, digit = usps["X"][rows] / 255, usps["y"][rows]
    sets = [(1, 3, 5, 7, 9), (5, 6, 7, 8, 9), (0, 6, 8, 9), (1, 4, 7), (2, 3, 5, 7), (3,)]
    y = np.concatenate([np.isin(digit, digits) for digits in sets])
    source, task = np.tile(np.arange(2000), 6), np.repeat(np.arange(6), 2000)
    return studies.Tasks(X[source], y, task, rows=source)


def case(name: str) -> tuple[studies.Tasks, Any, dict[str, Any]]:
    """The tasks, the model and the options."""
    data, _, variant = name.partition("-")
    if data == "usps":
        options = {"risk": "auc"} if variant == "auc" else {}
        if variant == "dealt":
            options = {"methods": ["holdout", "rademacher"]}
        return six_targets(), LogisticRegression(max_iter=1000), options
    if data == "hie":
        columns = {"task": "site", "group": "zper", "label": "admitted", "drop": "anyvisit,mdvis"}
        logistic = make_pipeline(StandardScaler(), LogisticRegression(C=0.1))
        model = logistic if variant == "logistic" else None
        return studies.load_tasks(DATA / "hie.csv", **columns), model, {"risk": "auc"}
    if data == "exam":
        tasks = studies.load_tasks(
            DATA / "Exam.csv", task="school", label="normexam", drop="student"
        )
        return tasks, None, {"risk": "mae", "y_range": (-4, 4)}
    return studies.load_tasks(DATA / "school.mat"), None, {"y_range": (1, 70)}


if __name__ == "__main__":
    print("case | tasks | measured | certificate | baseline")
    names = ["usps", "usps-dealt", "usps-auc", "hie", "hie-logistic", "exam", "school"]
    for name in sys.argv[1:] or names:
        tasks, model, options = case(name)
        results = [
            studies.certify(tasks, model, independent_rows=True, seed=seed, jobs=1, **options)
            for seed in range(5)
        ]
        rows = [(len(r.tasks), r.holdout_error, r.best().bound, r.baseline) for r in results]
        print(name, *(f"{value:.4g}" for value in np.mean(rows, axis=0)), sep=" | ", flush=True)
