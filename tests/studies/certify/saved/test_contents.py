"""A model that holds rows is saved only on request, for its owner, and over no other file."""

import hashlib
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mtl_models as mm
import studies
from mtl_models import Basis, SharedRidge
from studies._certify.learners.base import FitSettings
from studies._certify.learners.choice import learner_for
from studies._certify.rows.task_rows import TaskRows
from studies._certify.saved import report_files, rows_held

rng = np.random.default_rng(0)
X, IDS = rng.normal(size=(240, 3)), rng.permutation(["a", "b"] * 120)
Y = np.where(X[:, 0] + 0.3 * rng.normal(size=240) > 0, 1, -1)
CERTIFY = ["certify", "data.csv", "--methods", "holdout", "--jobs", 1, "--json"]
SVM, LINEAR = ["--model", "svm"], ["--model", "mean"]


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame(X, columns=["u", "v", "w"]).assign(task=IDS, label=Y)
    table.to_csv("data.csv", index=False)


def assert_private_and_certified(path, model_hash):
    assert hashlib.sha256(Path(path).read_bytes()).hexdigest() == model_hash
    assert sys.platform == "win32" or Path(path).stat().st_mode & 0o777 == 0o600


def test_out_saves_a_model_without_rows_and_leaves_no_stale_one(run):
    report = json.loads(run(*CERTIFY, *LINEAR, "--out", "out").stdout)
    assert studies.load_model("out/model.npz").sha256 == report["model_hash"]
    assert "holds no rows" in report["model_note"]
    report = json.loads(run(*CERTIFY, *SVM, "--out", "out").stdout)
    assert not Path("out/model.npz").exists()
    assert "not saved, as it holds rows" in report["model_note"]
    assert report["model_note"] in Path("out/certify.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("options", [["--scale"], ["--rows", 8]])
def test_out_saves_no_linear_model_that_gives_rows_away(run, options):
    report = json.loads(run(*CERTIFY, *LINEAR, *options, "--out", "out").stdout)
    assert "not saved" in report["model_note"] and not Path("out/model.npz").exists()


@pytest.mark.parametrize("file", ["models/svm.npz", "out/model.npz"])
def test_save_model_writes_any_model_for_its_owner_and_can_be_repeated(run, file):
    for seed in (0, 1):
        outcome = run(*CERTIFY, *SVM, "--seed", seed, "--save-model", file, "--out", "out")
        report = json.loads(outcome.stdout)
        assert outcome.exit_code == 0
        assert_private_and_certified(file, report["model_hash"])
    assert f"saved as {Path(file).name}" in report["model_note"]
    assert "support vectors" in report["model_note"] and file not in outcome.stdout
    assert json.loads(Path("out/certify.json").read_text()) == report


@pytest.mark.parametrize(
    "options",
    [
        ["--save-model", "data.csv"],
        ["--save-model", "."],
        ["--save-model", "out/certify.json", "--out", "out"],
        ["--save-model", "new.npz", "--predictions", "u"],
    ],
)
def test_a_bad_place_for_the_model_is_refused_before_the_work(run, options):
    before = Path("data.csv").read_bytes()
    outcome = run("certify", "data.csv", *options)
    assert outcome.exit_code == 2 and "Read " not in outcome.stderr
    assert Path("data.csv").read_bytes() == before


def test_python_replaces_only_its_own_unchanged_model():
    result = studies.certify(studies.Tasks(X, Y, IDS), mm.MultiTaskSVC(), methods=["holdout"])
    for _ in range(2):
        result.save_model("model.npz")
    assert_private_and_certified("model.npz", result.model_hash)
    with np.load("model.npz") as file:
        arrays = dict(file)
    np.savez("model.npz", **arrays, remark="mine")
    with pytest.raises(studies.InputError, match="not replaced"):
        result.save_model("model.npz")
    with np.load("model.npz") as file:
        assert file["remark"] == "mine"


def test_landmarks_and_a_centre_of_few_rows_count_as_rows():
    tasks = studies.Tasks(X, X[:, 0], IDS)
    rows = [np.flatnonzero(tasks.task_ids == name) for name in tasks.names]
    data, basis = TaskRows(tasks, tasks.y, y_range=(-4, 4)), Basis.linear(X)
    scaled = learner_for(SharedRidge(basis), FitSettings()).fit(data, rows, rows[0])
    assert rows_held(scaled, (120, 120), set_aside=0.1) is None
    assert "fewer than 10 rows" in rows_held(scaled, (120, 120), set_aside=0.005)
    with_landmarks = SharedRidge(basis.gaussian(X[:6], 2))
    kernel = learner_for(with_landmarks, FitSettings()).fit(data, rows, rows[0])
    assert "landmarks" in rows_held(kernel, (120, 120), set_aside=0.1)
    assert report_files(kernel) == {}
