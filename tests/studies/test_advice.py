"""The advice of the kernel studies and estimators works when it is followed."""

import re

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV

import studies
from mtl_models import MultiTaskSVC, minmax
from mtl_models.kernels import gram_matrices
from studies._cli.main import main
from studies._experiments import grid

LIMIT = "MTLBOUNDS_MEMORY_GIB"
SMALL = {LIMIT: "0.0002"}
QUICK = {
    "curve": "--s 2 --draws 16",
    "check": "--s 2 --draws 16",
    "compare": "--methods average --kernel linear --train 0.5 --runs 1 --C 1 --r 2",
}


def run(name, *arguments, env=None):
    words = [name, *QUICK.get(name, "").split(), "--jobs", "1", *map(str, arguments)]
    return CliRunner().invoke(main, words, env=env)


def advised(pattern, outcome):
    found = re.search(pattern, " ".join(outcome.stderr.split()))
    assert found, outcome.stderr
    return found[1] if found.groups() else found[0]


def succeeds(outcome):
    assert outcome.exit_code == 0 and "Warning" not in outcome.stderr, outcome.stderr


@pytest.fixture
def table(tmp_path):
    def write(labels, *, scale=1, shift=0, tasks="task"):
        X = np.random.default_rng(0).normal(size=(2 * len(labels), 2)) * scale + shift
        frame = pd.DataFrame(X, columns=["a", "b"])
        if tasks:
            frame[tasks] = np.repeat([1, 2], len(labels))
        frame.assign(label=np.tile(labels, 2)).to_csv(tmp_path / "data.csv", index=False)
        return tmp_path / "data.csv"

    return write


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("curve", np.linspace(0, 1, 200)),
        ("check", np.linspace(0, 1, 200)),
        ("compare", [0, 1] * 100),
        ("compare", [0] * 150 + [1] * 50),
    ],
)
def test_too_many_rows(table, name, labels):
    path = table(labels)
    refused = run(name, path, env=SMALL)
    assert refused.exit_code == 2
    succeeds(run(name, path, *advised(r"\((--rows .*) fits", refused).split(), env=SMALL))
    succeeds(run(name, path, env={LIMIT: advised(LIMIT + r"=(\d+)", refused)}))


def test_grams_that_are_too_large(tmp_path):
    def with_rows(n):
        X = np.random.default_rng(0).normal(size=(n, 3))
        np.savez(tmp_path / "g.npz", a=gram_matrices("linear", X), b=gram_matrices("linear", X))
        return run("curve", "--grams", tmp_path / "g.npz", env=SMALL)

    rows = int(advised(r"of (\d+) rows a task", with_rows(100)))
    succeeds(with_rows(rows))
    assert with_rows(rows + 1).exit_code == 2


def test_too_many_runs(table, monkeypatch):
    path = table([0, 1] * 10)
    assert advised(r"--runs (\d+)", run("compare", path, "--runs", 10**9)) == "1000000"
    monkeypatch.setattr(grid, "_MOST_CELLS", 5)
    two = ["--methods", "average,independent"]
    runs = advised(r"--runs (\d+)", run("compare", path, *two, "--runs", 3))
    succeeds(run("compare", path, *two, "--runs", runs))


def test_a_long_comparison(table, monkeypatch):
    monkeypatch.setattr(grid, "_LONG_RUN_CELLS", 4)
    path, two = table([0, 1] * 10), ["--methods", "average,independent"]
    advised("Fewer --runs or --methods", run("compare", path, *two, "--runs", 2))
    for shorter in (run("compare", path, *two), run("compare", path, "--runs", 2)):
        assert shorter.exit_code == 0 and "Fewer" not in shorter.stderr


def test_a_single_task(table):
    path = table([0, 1, 2] * 5, tasks="q")
    advised("--task, or .* --pairs", run("curve", path))
    succeeds(run("curve", path, "--task", "q"))
    succeeds(run("curve", path, "--pairs", "all"))


@pytest.mark.parametrize(
    ("kernel", "advice", "better"),
    [
        ("gaussian:1e-9", "a larger width, or gaussian:median", ["gaussian:1"]),
        ("gaussian:1e9", "a smaller width, or gaussian:median", ["gaussian:1"]),
        ("linear", "gaussian:median", []),
    ],
)
def test_a_degenerate_kernel(table, kernel, advice, better):
    path = table([0, 1] * 10, shift=100)
    advised(f"Try {advice}$", run("curve", path, "--kernel", kernel))
    for other in [*better, "gaussian:median"]:
        succeeds(run("curve", path, "--kernel", other))


def test_an_unreadable_kernel(table):
    path = table([0, 1] * 10)
    advised("128, 2\\^7 or median.*linear, poly:D", run("curve", path, "--kernel", "rbf"))
    for form in ("gaussian:128", "gaussian:2^7", "gaussian:median", "linear", "poly:2"):
        succeeds(run("curve", path, "--kernel", form))


def test_distances_that_overflow(table):
    path = table([0, 1] * 10, scale=1e200)
    advised("scale the features", run("curve", path))
    succeeds(run("curve", path, "--scale"))


@pytest.mark.parametrize("tasks", [None, "task"])
def test_more_than_two_classes(table, tasks):
    path = table([0, 1, 2] * 8, tasks=tasks)
    succeeds(run("compare", path, *advised(r"\((--pairs all)\)", run("compare", path)).split()))


@pytest.mark.parametrize(("train", "advice"), [(0.99, "a smaller"), (0.01, "a larger")])
def test_an_extreme_training_fraction(table, train, advice):
    path = table([0, 1] * 10)
    advised(f"{advice} training fraction or more rows", run("compare", path, "--train", train))
    succeeds(run("compare", path, "--train", 0.5))
    if train < 0.5:
        succeeds(run("compare", table([0, 1] * 300), "--train", train))


def test_an_unknown_method(table):
    path = table([0, 1] * 6)
    methods = advised("choose from (.*)", run("compare", path, "--methods", "svm"))
    succeeds(run("compare", path, "--methods", methods, "--s", 2))


def test_a_missing_data_set(tmp_path):
    arguments = ["reproduce", "table6.1", "--datasets", "robot", "--data-dir", tmp_path]
    name = advised("put there: (.*)", run(*arguments))
    frame = pd.DataFrame(np.random.default_rng(0).random((1000, 4))).assign(y=list("abcd") * 250)
    frame.to_csv(tmp_path / name, header=False, index=False)
    succeeds(run(*arguments))


def test_more_nodes_narrow_the_bracket():
    tasks = studies.load_tasks(per_class=5)
    options = {"kernels": ["gaussian:1", "gaussian:8", "linear"], "s": 1.05, "r": 1.2, "draws": 16}
    assert "--max-nodes" in str(studies.curve(tasks, **options, max_nodes=1).notes)
    assert "--max-nodes" not in str(studies.curve(tasks, **options, max_nodes=20_000).notes)


ROWS, SIGNS = np.random.default_rng(0).normal(size=(24, 3)), np.tile([1, -1], 12)


def test_a_search_over_several_kernels():
    model = MultiTaskSVC(["linear", "gaussian:1"])
    with pytest.raises(studies.InputError, match="search over whole lists"):
        model.set_params(kernels__width=8)
    lists = [["linear", "gaussian:1"], ["linear", "gaussian:8"]]
    assert GridSearchCV(model, {"kernels": lists}, cv=2).fit(ROWS, SIGNS).best_score_ >= 0


def test_precomputed_kernels_of_several_tasks():
    gram, ids = gram_matrices("linear", ROWS)[0], np.repeat([0, 1], [10, 14])
    with pytest.raises(studies.InputError, match="pass the ids as tasks="):
        MultiTaskSVC("precomputed", task_column=0).fit(gram, SIGNS)
    apart = [gram[:10, :10], gram[10:, 10:]]
    with pytest.raises(studies.InputError, match=r"give one array.*minmax\.solve"):
        MultiTaskSVC("precomputed").fit(apart, SIGNS, tasks=ids)
    assert MultiTaskSVC("precomputed").fit(gram, SIGNS, tasks=ids).converged_
    assert minmax.solve(minmax.SVM(1), minmax.Common(), apart, np.split(SIGNS, [10])).converged


def test_too_few_iterations():
    model = MultiTaskSVC(["linear", "gaussian:1"], max_iter=1)
    with pytest.warns(ConvergenceWarning, match="raise max_iter"):
        model.fit(ROWS, SIGNS)
    assert model.set_params(max_iter=200).fit(ROWS, SIGNS).converged_
