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


def test_a_task_that_is_spelt_in_two_ways_is_refused(tmp_path):
    sites = np.where(np.arange(600) == 0, "A", TASKS)
    pd.DataFrame({"site": sites, "label": Y, "new": GUESS}).to_csv(tmp_path / "p.csv", index=False)
    with pytest.raises(studies.InputError, match=r"may be one task.*--categorical"):
        certify_file(Source(tmp_path / "p.csv", {"task": "site"}), Call(predictions="new"))
    source = Source(tmp_path / "p.csv", {"task": "site", "categorical": "site"})
    assert certify_file(source, Call(predictions="new")).tasks == ("A", "a", "b", "c")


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


@pytest.fixture(params=["arrays", "tasks", "file"])
def each_way(request, tmp_path):
    """One of the three ways to certify predictions, as a function of the same arguments."""

    def certified(y, guesses, groups=None, **options):
        if request.param == "arrays":
            return certify_predictions(y, guesses, tasks=TASKS, groups=groups, **options)
        if request.param == "tasks":
            tasks = studies.Tasks(SCORES[:, None], y, TASKS, groups=groups)
            return studies.certify(tasks, predictions=guesses, **options)
        table = pd.DataFrame({"task": TASKS, "label": y, "guess": guesses})
        reading = {}
        if groups is not None:
            table["who"], reading = groups, {"group": "who"}
        table.to_csv(tmp_path / "p.csv", index=False)
        source = Source(tmp_path / "p.csv", reading)
        return certify_file(source, Call(predictions="guess", **options))

    return certified


@pytest.mark.parametrize(
    ("guesses", "options"),
    [
        (GUESS, {"per_task": True, "choices": 3, "delta": 0.1}),
        (GUESS, {"risk": "balanced-error"}),
        (GUESS, {"groups": np.arange(600) // 2}),
        (SCORES.round(3), {"risk": "auc", "positive": 0, "seed": 4}),
        (SCORES.round(3), {"y_range": (0, 1)}),
    ],
)
def test_the_three_ways_give_the_same_numbers(each_way, guesses, options):
    ours = each_way(Y, guesses, **options)
    plain = certify_predictions(Y, guesses, tasks=TASKS, **options)
    for part in ("risk", "certificates", "per_task", "per_class", "baseline", "delta_shares"):
        assert getattr(ours, part) == getattr(plain, part)


@pytest.mark.parametrize(
    ("guesses", "options", "message"),
    [
        (SCORES, {}, "must be labels"),
        (SCORES, {"risk": "mse"}, "declare it with y_range"),
        (GUESS, {"risk": "error", "y_range": (0, 1)}, "are for regression"),
        (GUESS, {"positive": 1}, "it is for --risk auc"),
        (GUESS, {"groups": np.arange(600) // 7}, "spans tasks"),
        (SCORES, {"groups": np.arange(600) // 2, "risk": "auc"}, "no proof here covers groups"),
    ],
)
def test_the_three_ways_give_the_same_refusals(each_way, guesses, options, message):
    with pytest.raises(studies.InputError, match=message):
        each_way(Y, guesses, **options)
