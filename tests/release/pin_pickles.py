"""Pickle models with what they give: ``python pin_pickles.py pickles/VERSION.zip``."""

import json
import pickle
import sys
import zipfile
from pathlib import Path

import cvxpy
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mtl_models as mm
import studies
from mtl_models import kernels, losses, minmax
from mtl_models.model_selection import TaskStratifiedKFold

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 2)).round(2)
IDS = np.tile(["a", "b"], 30)
VALUES = np.tanh(X[:, 0] + np.where(IDS == "a", 0.5, -0.5) * X[:, 1]).round(2)
LABELS = np.where(VALUES > 0, "yes", "no")
NEW = rng.normal(size=(6, 2)).round(2)
FIT_ROWS = 16
KEEPS_C_OUT = 0  # a seed with which task c stands for a new one


def estimators():
    """Every estimator, penalty, loss, kernel and feasible set that can be fitted and pickled."""
    several = [kernels.Gaussian(), kernels.Linear(), kernels.Polynomial(2, 1)]
    for name in (
        *("AverageMTL", "ConicMTL", "IndependentMKL", "MultiTaskSVC"),
        *("ParetoPathMTL", "PartiallySharedMTL", "SparseMTL", "MultiKernelSVC"),
    ):
        yield name, getattr(mm, name)(several)
    yield "precomputed", mm.MultiTaskSVC(kernels.Precomputed())
    yield "MultiKernelRidge", mm.MultiKernelRidge(several, feasible_set=minmax.Common())
    yield "MultiKernelSVDD", mm.MultiKernelSVDD(several, feasible_set=minmax.PartiallyShared(0))
    one_class = mm.MultiKernelOneClassSVM(several, feasible_set=minmax.MixedNorm())
    yield "MultiKernelOneClassSVM", one_class
    yield "independent-set", mm.MultiKernelSVC(several, feasible_set=minmax.Independent())
    for penalty in (
        *(mm.L21(), mm.TraceNorm(), mm.SquaredTraceNorm(), mm.LearnedCovariance()),
        *(mm.DirtyModel(), mm.LowRankSparse(), mm.LowRankGroupSparse(), mm.RobustFeatures()),
        *(mm.MeanRegularised(), mm.TaskCovariance([[1, 0.5], [0.5, 1]])),
        *(mm.GraphLaplacian([[0, 1], [1, 0]]), mm.CustomPenalty(cvxpy.sum_squares, K=0.5)),
    ):
        yield type(penalty).__name__, mm.LinearMultiTaskRegressor(penalty, warm_start=True)
    for loss in (losses.Hinge(), losses.Logistic()):
        yield type(loss).__name__, mm.LinearMultiTaskClassifier(loss=loss, warm_start=True)
    for loss in (losses.Square(), losses.Absolute(), losses.EpsilonInsensitive(), losses.Huber()):
        yield type(loss).__name__, mm.LinearMultiTaskRegressor(loss=loss, warm_start=True)
    yield "OneAgainstRest", mm.OneAgainstRest(mm.LinearMultiTaskClassifier())
    yield "cold", mm.LinearMultiTaskClassifier(fit_intercept=False)


def reports(classes, values):
    def run(tasks, model=None, **options):
        return studies.certify(tasks, model, draws=64, jobs=1, **options)

    yield "svm", run(classes)
    yield "svm-scale", run(classes, scale=True)
    yield "svm-grid", run(classes, mm.MultiTaskSVC(["gaussian:1", "linear"]), grid={"C": [1, 10]})
    yield "ridge", run(values, mm.MultiKernelRidge(), y_bound=1)
    yield "linear", run(classes, mm.LinearMultiTaskClassifier(), kappa=2)
    yield "linear-scale-grid", run(values, y_bound=1, scale=True, grid={"penalty__alpha": [0.1, 1]})
    yield "tuned-regression", run(values, y_range=(-1, 1))
    yield "progressive", run(values, y_range=(-1, 1), protocol="progressive")
    yield "pick-to-learn", run(classes, protocol="pick-to-learn")
    yield "unit-rows", run(classes, tune="stability", set_aside=0.3)
    yield "many-classes", run(studies.Tasks(X, np.digitize(VALUES, [-0.4, 0.4]), IDS), risk="error")
    yield "outside", run(classes, make_pipeline(StandardScaler(), LogisticRegression()))
    small = studies.Tasks(X, LABELS, np.tile(["a", "b", "c"], 20))
    yield "new-task", run(small, mm.LinearMultiTaskClassifier(), new_tasks=0.3, seed=KEEPS_C_OUT)


def answers(model, rows):
    methods = [m for m in ("predict", "decision_function", "score_samples") if hasattr(model, m)]
    if getattr(model, "_classes", None) is not None:  # many classes have no certified score
        methods = ["predict"]
    ids = IDS[: len(rows)]
    found = {name: getattr(model, name)(rows, tasks=ids).tolist() for name in methods}
    return {"X": rows.tolist(), "tasks": ids.tolist(), "answers": found}


def cases():
    """The name of each pickle, its object, and what the test expects of it."""
    for name, model in estimators():
        rows, new, ids = X[:FIT_ROWS], NEW, IDS[:FIT_ROWS]
        if name == "precomputed":
            rows, new = rows @ rows.T, new @ rows.T
        y = (VALUES if type(model).__name__.endswith(("Regressor", "Ridge")) else LABELS)[:FIT_ROWS]
        model.fit(rows, y, tasks=ids)
        expected = {
            "fit": {"X": rows.tolist(), "y": y.tolist(), "tasks": ids.tolist()},
            "attributes": [key for key in vars(model) if not key.startswith("_")],
        }
        yield f"estimator/{name}", model, answers(model, new) | expected
    classes, values = studies.Tasks(X, LABELS, IDS), studies.Tasks(X, VALUES, IDS)
    for name, result in reports(classes, values):
        expected = answers(result.model, 2 * NEW)
        if name == "new-task":
            adapted = result.model.for_new_task(X[:FIT_ROWS], LABELS[:FIT_ROWS])
            rows = {"X": X[:FIT_ROWS].tolist(), "y": LABELS[:FIT_ROWS].tolist()}
            expected["new task"] = rows | {"scores": adapted.decision_function(2 * NEW).tolist()}
        yield f"model/{name}", result.model, expected
    splitter = TaskStratifiedKFold(3, shuffle=True, random_state=0)
    folds = [test.tolist() for _, test in splitter.split(X, LABELS, tasks=IDS)]
    yield "splitter", splitter, {"y": LABELS.tolist(), "tasks": IDS.tolist(), "folds": folds}
    # These two hold a function of the user's, which a pickle only names.
    yield "own-sets", [minmax.Constraints(abs), minmax.LinearMinimiser(abs)], {}


if __name__ == "__main__":
    with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as archive:
        for name, value, expected in cases():
            archive.writestr(f"{name}.pickle", pickle.dumps(value, protocol=4))
            archive.writestr(f"{name}.json", json.dumps(expected))
    print(f"pickled with {Path(studies.__file__).parents[1]}")
