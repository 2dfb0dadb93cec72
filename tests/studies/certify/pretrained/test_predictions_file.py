"""Predictions in a column of a file."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import studies
from studies import certify_predictions
from studies._certify.plan import Call
from studies._certify.pretrained.predictions_file import certify_file
from studies._data.options import Source

RNG = np.random.default_rng(0)
Y = 1 * (RNG.random(600) < 0.3)
SCORES = Y + 0.6 * RNG.normal(size=600)
GUESS, TASKS = 1 * (SCORES > 0.5), np.repeat(["a", "b", "c"], [100, 200, 300])


def test_a_task_that_is_spelt_in_two_ways_warns(tmp_path):
    sites = np.where(np.arange(600) == 0, "A", TASKS)
    pd.DataFrame({"site": sites, "label": Y, "new": GUESS}).to_csv(tmp_path / "p.csv", index=False)
    with pytest.warns(UserWarning, match="may be one task"):
        certify_file(Source(tmp_path / "p.csv", {"task": "site"}), Call(predictions="new"))


def test_a_file_of_words_needs_no_features(tmp_path):
    words, path = np.array(["no", "yes"]), tmp_path / "p.csv"
    columns = {"site": TASKS, "label": words[Y], "new": words[GUESS], "old": words[GUESS[::-1]]}
    frame = pd.DataFrame(columns).assign(remark="-", visit=np.arange(600) // 2)
    frame.to_csv(path, index=False, sep=";", encoding="utf-8-sig")
    source = Source(path, {"task": "site", "group": "visit"})
    read = certify_file(source, Call(predictions="new", against="old"))
    given = certify_predictions(Y, GUESS, tasks=TASKS, groups=frame.visit, against=GUESS[::-1])
    assert (read.best().bound, read.gain.lower) == (given.best().bound, given.gain.lower)
    with pytest.raises(studies.InputError, match="both --label and --predictions"):
        certify_file(replace(source, options={"label": "new"}), Call(predictions="new"))
    frame.loc[3, "new"] = np.nan
    frame.to_csv(path, index=False)
    with pytest.raises(studies.InputError, match="row 5, column 'new': the prediction is missing"):
        certify_file(source, Call(predictions="new"))


def saved(tmp_path, **columns):
    path = tmp_path / "table.csv"
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


def test_only_a_usual_name_gives_the_label_of_predictions(run_and_save, run, tmp_path):
    rng = np.random.default_rng(0)
    y, score = rng.integers(2, size=300), rng.uniform(size=300)
    guess = (score > 0.5).astype(int)
    path = saved(tmp_path, y_true=y, y_pred=guess, y_score=score)
    result = run_and_save("certify", path, "--predictions", "y_score", "--risk", "auc")[2]
    assert 1 - result.holdout_error == pytest.approx(roc_auc_score(y, score))
    path = saved(tmp_path, died=y, y_pred=guess, y_score=score)
    refused = run("certify", path, "--predictions", "y_score", "--risk", "auc")
    assert refused.exit_code == 2 and "--label" in refused.stderr
