"""The search for any learner against the linear models' own: see docs/measurements.md.

    python benchmarks/any_learner.py [FIRST_SEED [SEEDS]]

Both searches get 200 refits under the convention refit, on 4 random tasks of 60 rows and 5
features. A pipeline hides the model, so that only its fit and its scores are seen.
"""

import sys

import numpy as np
from sklearn.pipeline import make_pipeline

import studies
from studies._linear.models import build_model

TASKS, ROWS, FEATURES, REFITS = 4, 60, 5, 200
MODELS = (
    ("trace", {"alpha": 0.1, "beta": 1}, "hinge"),
    ("squared-trace", {"alpha": 0.1, "beta": 0.1}, "hinge"),
    ("mean", {"a": 1, "b": 0.1}, "hinge"),
    ("l21", {"alpha": 0.02, "beta": 0.1}, "logistic"),
    ("trace", {"alpha": 0.1, "beta": 1}, "square"),
)


def related_tasks(seed: int, *, classes: bool) -> studies.Tasks:
    """Noisy linear tasks around a common weight vector."""
    rng = np.random.default_rng(seed)
    weights = rng.normal(size=FEATURES) + 0.5 * rng.normal(size=(TASKS, FEATURES))
    ids = np.repeat(np.arange(TASKS), ROWS)
    X = rng.normal(size=(len(ids), FEATURES)) / np.sqrt(FEATURES)
    y = np.sum(X * weights[ids], axis=1) + 0.5 * rng.normal(size=len(ids))
    return studies.Tasks(X, np.sign(y) if classes else y, ids)


def ratios(name: str, settings: dict[str, float], loss: str, seed: int) -> tuple[float, float]:
    """The share of our own measurement that is reached with a declared ball, and by default."""
    classes = loss != "square"
    tasks = related_tasks(seed, classes=classes)
    model = build_model(name, settings, loss, classes=classes)
    options = {"convention": "refit", "refits": REFITS, "seed": seed, "jobs": 1}
    if not classes:
        options["y_bound"] = 3
    ours = studies.stability(tasks, model, **options).measured
    hidden = make_pipeline(model)
    radius = np.linalg.norm(tasks.X, axis=1).max()  # the same ball, without the constant 1
    in_ball = studies.stability(tasks, hidden, kappa=radius, **options).measured
    by_default = studies.stability(tasks, hidden, **options).measured
    return in_ball / ours, by_default / ours


def main(first_seed: int = 200, seeds: int = 8) -> None:
    """Print one line for each model."""
    for name, settings, loss in MODELS:
        found = [ratios(name, settings, loss, first_seed + i) for i in range(seeds)]
        in_ball, by_default = (", ".join(f"{r:.3f}" for r in side) for side in np.transpose(found))
        print(f"{name}, {loss}: in the ball {in_ball}; by default {by_default}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
