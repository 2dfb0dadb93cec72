"""The command `mtlbounds certify`."""

import csv
import dataclasses
import json
import shlex

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import mtl_models
import studies
from studies import certify
from studies._certify.command import command
from studies._cli.main import main

CLASSES = studies.synthetic_tasks(sizes=[60] * 4)
NUMBERS = studies.synthetic_tasks(sizes=[40] * 3, kind="regression")
GROUPED = dataclasses.replace(CLASSES, groups=np.arange(240) // 3)


def table(tasks):
    frame = pd.DataFrame(tasks.X).add_prefix("x")
    return frame.assign(task=tasks.task_ids, who=tasks.groups, label=tasks.y)


def test_the_command_of_a_report_makes_it_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # the command names the file without its folder
    table(GROUPED).to_csv(tmp_path / "a.csv", index=False)
    words = [str(tmp_path / "a.csv"), "--group", "who", "--against", "constant", "--per-task"]
    first = json.loads(CliRunner().invoke(command, [*words, "--json"]).stdout)
    again = CliRunner().invoke(command, [*shlex.split(first["command"])[2:], "--json"])
    assert json.loads(again.stdout)["gain"] == first["gain"] is not None
    assert first["options"]["tune"] == "accuracy"
    result = certify(NUMBERS, y_range=(-4, 4), risk="mae", seed=3)
    assert eval(result.command, {"studies": studies, "tasks": NUMBERS}).best() == result.best()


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
