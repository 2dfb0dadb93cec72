"""The certificates of the protocols and of tuning on public data, as means over seeds.

    MTLBOUNDS_DATA=... python benchmarks/certificates.py [--seeds 3] [CASE ...]

Each seed keeps a fifth of the rows of each task from `certify`, for the test error. The cases
without "test" certify all rows, and show the error that the protocol itself measured.
The rows are declared independent, so no figure speaks of a new patient or writer.
"""

import argparse
import os
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np

import studies

DIGITS = {"pairs": "0/1,2/3,4/5,6/7,8/9"}
LETTERS = {"pairs": "c/e,g/y,m/n,a/g,i/j,a/o,f/t,h/n", "deal": True}
PATIENTS = {"task": "subject#", "label": "total_UPDRS", "drop": ["motor_UPDRS"]}
PICK = {"protocol": "pick-to-learn", "tune": "none"}
STABLE = {"tune": "stability"}
SCHOOL = {"protocol": "progressive", "y_range": (1, 70)}
PARKINSONS = {"protocol": "progressive", "y_range": (0, 176), "risk": "mae"}
CASES = {
    "school": ("school.mat", {}, SCHOOL | {"against": "independent"}),
    "school-test": ("school.mat", {}, SCHOOL),
    "parkinsons-test": ("parkinsons_updrs.data", PATIENTS, PARKINSONS),
    "mnist-test": ("mnist_5k.npz", DIGITS, PICK),
    "usps-test": ("usps.npz", DIGITS, PICK),
    "letter-test": ("letter.npz", LETTERS, PICK),
    "stability-usps": ("usps.npz", DIGITS, STABLE),
    "stability-digits": (None, DIGITS, STABLE),
    "stability-usps-test": ("usps.npz", DIGITS, STABLE),
    "stability-alone-usps-test": ("usps.npz", DIGITS, STABLE | {"methods": ["stability"]}),
    "stability-digits-test": (None, DIGITS, STABLE),
    "stability-alone-digits-test": (None, DIGITS, STABLE | {"methods": ["stability"]}),
    "rademacher": ("usps.npz", DIGITS, {"tune": "rademacher"}),
}


def error(model: Any, tasks: studies.Tasks, rows: np.ndarray, options: dict[str, Any]) -> float:
    """The mean over the tasks of the loss on `rows`."""
    ids, y = tasks.task_ids[rows], tasks.y[rows]
    predictions = model.predict(tasks.X[rows], tasks=ids)
    if "y_range" in options:
        losses = np.abs(predictions - y) ** (1 if options.get("risk") == "mae" else 2)
    else:
        losses = predictions != y
    return np.mean([losses[ids == task].mean() for task in np.unique(ids)])


def measure(name: str, seed: int) -> np.ndarray:
    """The certificate, the error, the baseline and the certified gain."""
    file, reading, options = CASES[name]
    given = tasks = studies.load_tasks(file and Path(os.environ["MTLBOUNDS_DATA"], file), **reading)
    if name.endswith("test"):
        rng = np.random.default_rng([seed, 1])
        members = (np.flatnonzero(tasks.task_ids == task) for task in np.unique(tasks.task_ids))
        test = np.concatenate([rng.permutation(own)[: len(own) // 5] for own in members])
        rest = np.setdiff1d(np.arange(len(tasks.y)), test)
        given = studies.Tasks(tasks.X[rest], tasks.y[rest], tasks.task_ids[rest])
    result = studies.certify(given, independent_rows=True, seed=seed, jobs=1, **options)
    method = options.get("protocol") or options["tune"]
    bound = min(one.bound for one in result.certificates if one.method.startswith(method))
    seen = error(result.model, tasks, test, options) if given is not tasks else result.holdout_error
    return np.array([bound, seen, result.baseline, result.gain and result.gain.lower], dtype=float)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--seeds", type=int, default=3)
    asked = parser.parse_args()
    warnings.simplefilter("ignore")
    print("case | certificate | error | baseline | gain | CPU seconds a seed")
    for name in asked.cases:
        start = time.process_time()
        means = np.mean([measure(name, seed) for seed in range(asked.seeds)], axis=0)
        seconds = (time.process_time() - start) / asked.seeds
        print(name, *(f"{value:.4g}" for value in means), f"{seconds:.1f}", sep=" | ", flush=True)


if __name__ == "__main__":
    main()
