import csv
import json
import shlex

import numpy as np
import pytest
from click.testing import CliRunner
from rich.console import Console

import mtl_models
import studies
from studies._certify.report.summary import upward
from studies._cli.main import main

AWKWARD = ["<script>alert(1)</script>", "=SUM(A1) [red]$x_1$ & \\end"]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_the_command_writes_a_report_that_its_own_command_remakes(tmp_path, monkeypatch):
    tasks = studies.synthetic_tasks(n_tasks=2, sizes=60, n_features=2)
    with (tmp_path / "my data.csv").open("w", newline="") as file:
        rows = zip(tasks.X.tolist(), tasks.y, tasks.task_ids, strict=True)
        table = [[*x, "<b>" if y > 0 else "@no", AWKWARD[t]] for x, y, t in rows]
        csv.writer(file).writerows([["a", "b", "label", "task"], *table])
    options = ["--set", "C=5,s=3", "--scale", "--grid", "kernel=gaussian:1,linear", "--draws", 100]
    out = tmp_path / "report"
    document = json.loads(
        run("certify", tmp_path / "my data.csv", *options, "--json", "--out", out).stdout
    )
    assert [one["uses_holdout"] for one in document["certificates"]] == [False] * 4 + [True]
    assert "--out" not in document["command"]
    monkeypatch.chdir(tmp_path)  # the command names the file without its folder
    again = run(*shlex.split(document["command"])[1:], "--json", "--jobs", 1)
    assert json.loads(again.stdout) == document
    assert json.loads(studies.load_result(out / "certify.json").to_json()) == document

    page = (out / "certify.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)" in page
    assert "<td>&lt;b&gt;</td>" in page
    assert "<script" not in page
    assert 'src="http' not in page
    assert page.count('class="formula"') == 7
    cells = list(csv.reader((out / "certify_errors.csv").read_text().splitlines()))
    assert {row[0] for row in cells[1:]} == {AWKWARD[0], "'" + AWKWARD[1]}
    assert {row[1] for row in cells[1:]} == {"", "<b>", "'@no"}
    assert r"\begin{tabular}" in (out / "certify.tex").read_text()


def test_a_bound_above_the_majority_error_is_called_uninformative():
    rng = np.random.default_rng(0)
    tasks = studies.Tasks(rng.normal(size=(600, 2)), rng.random(600) < 0.08, np.arange(600) % 2)
    result = studies.certify(tasks, mtl_models.MultiTaskSVC("gaussian:4"), draws=0)
    assert result.baseline < result.best().bound < 0.2
    assert not any(one.informative for one in result.certificates)
    console = Console(record=True, width=200)
    console.print(result)
    assert "That is uninformative: the majority class" in " ".join(console.export_text().split())
    minority = [row.train for row in result.errors if row.label == "1"]
    assert minority == [1, 1]


@pytest.mark.parametrize(("bound", "shown"), [(0.123401, 0.1235), (0.5, 0.5), (1234.01, 1235)])
def test_shown_bounds_are_rounded_up(bound, shown):
    assert upward(bound) == shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--model", "forest"], "unknown model 'forest'; choose from svm"),
        (["--set", "gamma=1"], "no setting 'gamma'"),
        (["--model", "trace", "--kernel", "linear"], "--kernel does not apply"),
        (["--model", "svm", "--loss", "hinge"], "takes no loss"),
        (["--grid", "C"], "as C=1,10"),
    ],
)
def test_bad_options(arguments, cause):
    outcome = run("certify", *arguments)
    assert outcome.exit_code == 2
    assert cause in outcome.stderr


def test_usps(data_dir):
    tasks = studies.load_tasks(data_dir / "usps.npz", pairs="0/1,2/3,4/5,6/7,8/9")
    model = mtl_models.MultiTaskSVC("gaussian:16000000", C=100, s=2)
    # Two of the five families, at the share of delta that each has among all five.
    options = {"methods": ["deletion", "holdout"], "delta": 0.02}
    result = studies.certify(tasks, model, independent_rows=True, **options)
    assert result.best(holdout=False).bound <= 0.12
    assert result.holdout_error < result.best().bound <= 0.03
