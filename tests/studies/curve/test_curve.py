import csv
import json
import math
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from click.testing import CliRunner

import rademacher
import studies
from studies._cli.main import main

COUNTEREXAMPLE = [np.eye(2), np.ones((2, 2))]
LETTER_PAIRS = "c/e,g/y,m/n,a/g,i/j,a/o,f/t,h/n"


def run(*arguments):
    return CliRunner().invoke(main, ["curve", *map(str, arguments)], catch_exceptions=False)


def test_curve_agrees_with_plain_numpy():
    tasks = studies.synthetic_tasks()
    result = studies.curve(tasks, kernels="gaussian:20", s=[1, 3], R=4)
    rng, lengths = np.random.default_rng(0), []
    for X, _ in tasks.split():
        gram = np.exp(-((X[:, None] - X) ** 2).sum(axis=-1) / 20)
        signs = rng.choice([-1.0, 1.0], (5000, len(X)))
        lengths.append(np.sqrt((signs @ gram * signs).sum(axis=1)) / len(X))
    for point, order in zip(result.points, [math.inf, 1.5], strict=True):
        draws = 4 / len(lengths) * np.linalg.norm(lengths, order, axis=0)
        assert abs(point.erc - draws.mean()) < 4 * draws.std() / math.sqrt(len(draws))
        assert point.lower_bound < point.erc < point.limit
        assert point.erc < point.best_proved


def test_a_refuted_bound_is_drawn_and_labelled_so():
    result = studies.curve(grams=COUNTEREXAMPLE, s=[1, 2])
    first, second = result.points
    assert first.bounds["li2014.theorem10"] < first.erc < first.bounds["mtlbounds.li_theorem10"]
    assert [p.statuses["li2014.theorem10"] for p in (first, second)] == ["refuted", "proved"]
    assert list(result.to_frame()["li2014.theorem10 status"]) == ["refuted", "proved"]
    ax = result.plot()
    assert sum("refuted" in label for label in ax.get_legend_handles_labels()[1]) == 1
    assert len(ax.figure.axes) == 2
    assert "infty" in ax.get_xticklabels()[-1].get_text()
    plt.close(ax.figure)


def test_formulas_are_left_out_when_the_diagonal_exceeds_one():
    result = studies.curve(grams=[2 * gram for gram in COUNTEREXAMPLE], s=1)
    ours = {f"mtlbounds.{name}" for name in ("trace_grams", "spectrum", "slice")}
    published = {"maurer2006.lemma11", "cortes2010.convex_tasks", "maurer2012.theorem2_tasks"}
    assert set(result.points[0].bounds) == ours | published
    assert "k(x, x) reaches 2" in result.notes[0]


def test_formulas_get_the_smallest_size():
    result = studies.curve(grams=[np.ones((4, 4)), np.eye(9)], s=math.inf)
    assert result.points[0].bounds["li2014.theorem10"] == pytest.approx(1)
    assert "N = 4" in result.notes[0]


def test_a_spent_node_budget_is_reported():
    rng = np.random.default_rng(0)
    grams = [[np.outer(v, v) for v in rng.choice([-1, 1], (4, 6))] for _ in range(5)]
    result = studies.curve(grams=grams, s=1.3, r=1.2, max_nodes=1, draws=100)
    assert "node budget ended" in result.notes[-1]


@pytest.mark.parametrize(("width", "kind"), [(1e-3, "the identity"), (1e7, "constant")])
def test_a_degenerate_kernel_warns(width, kind):
    with pytest.warns(UserWarning, match=f"nearly {kind}"):
        studies.curve(studies.synthetic_tasks(), kernels=f"gaussian:{width}", s=2, draws=16)


def test_one_task_warns_and_prints_as_a_table():
    with pytest.warns(UserWarning, match="single task"):
        result = studies.curve(studies.synthetic_tasks(n_tasks=1), s=[1, 2])
    assert result.points[0].erc == pytest.approx(result.points[1].erc)
    assert f"{result.points[0].erc:.4g}" in str(result)
    assert "CurvePoint" not in str(result)


def test_command_writes_files_that_open_again(tmp_path):
    outcome = run("--s", "1,2,inf", "--json", "--out", tmp_path, "--jobs", 1)
    document = json.loads(outcome.stdout)
    assert document["format"] == 1
    assert [point["s"] for point in document["points"]] == [1, 2, "inf"]
    suffixes = {path.suffix for path in tmp_path.glob("curve.*")}
    assert suffixes == {".json", ".csv", ".png", ".pdf", ".tex"}
    table = csv.DictReader((tmp_path / "curve.csv").read_text().splitlines())
    assert [float(row["erc"]) for row in table] == [point["erc"] for point in document["points"]]
    stored = studies.load_result(tmp_path / "curve.json")
    assert stored.points == studies.curve(s=[1, 2, math.inf], jobs=2).points
    assert json.loads(stored.to_json()) == document


def test_command_takes_precomputed_grams(tmp_path):
    np.savez(tmp_path / "grams.npz", north=COUNTEREXAMPLE[0], south=COUNTEREXAMPLE[1])
    point = json.loads(run("--grams", tmp_path / "grams.npz", "--s", 1, "--json").stdout)["points"]
    assert point[0]["erc"] == pytest.approx(rademacher.exact_erc(COUNTEREXAMPLE, s=1).value)
    assert "refuted" in run("--grams", tmp_path / "grams.npz").stdout
    np.savez(tmp_path / "grams.npz", north=COUNTEREXAMPLE[0], south=-COUNTEREXAMPLE[1])
    outcome = run("--grams", tmp_path / "grams.npz")
    assert outcome.exit_code == 2
    assert "task south, kernel 0: the Gram matrix is indefinite" in outcome.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--s", "1,0.5"], "s must be"),
        (["--s", "1,,2"], "not a number"),
        (["--r", "nan"], "r must be"),
        (["--kernel", "rbf"], "cannot read the kernel"),
        (["absent.csv"], "absent.csv"),
        (["--out", __file__], "cannot write"),
        (["--grams", "g.npz", "--scale"], "takes the place"),
    ],
)
def test_bad_input_exits_with_2(arguments, cause):
    outcome = run(*arguments)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert cause in outcome.stderr


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from studies._cli.main import main; main(['--help'], standalone_mode=False); "
        "assert not {'numpy', 'numba', 'sympy', 'pandas'} & set(sys.modules)"
    )
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert b"curve" in shown.stdout


def test_letter(data_dir):
    tasks = studies.load_tasks(
        data_dir / "letter.npz", pairs=LETTER_PAIRS, per_class=100, pick="first"
    )
    points = studies.curve(tasks, kernels="gaussian:128").points
    found = {point.s: point.erc for point in points}
    assert [found[s] for s in (1, 2, math.inf)] == pytest.approx([0.0288, 0.0491, 0.1279], rel=6e-3)
    assert max(point.best_proved / point.erc for point in points) < 1.3
