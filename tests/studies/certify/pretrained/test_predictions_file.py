"""Predictions in a column of a file."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import studies
from studies import certify_predictions
from studies._certify.call import Call
from studies._certify.pretrained import predictions_file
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
    ],
)
def test_the_three_ways_give_the_same_refusals(each_way, guesses, options, message):
    with pytest.raises(studies.InputError, match=message):
        each_way(Y, guesses, **options)


@pytest.mark.parametrize(
    ("labels", "guesses"),
    [
        (["FALSE", "TRUE"], ["False", "True"]),
        (["False", "True"], [0, 1]),
        ([0, 1], ["false", "true"]),
        (["2", "3+"], ["2.0", "3+"]),
    ],
)
def test_classes_are_matched_by_value(labels, guesses, tmp_path):
    path = saved(tmp_path, label=np.array(labels)[Y], pred=np.array(guesses)[GUESS])
    result = certify_file(Source(path, {}), Call(predictions="pred"))
    assert result.holdout_error == pytest.approx(np.mean(Y != GUESS))


def test_a_class_of_words_may_never_be_predicted(tmp_path):
    path = saved(tmp_path, label=["0", "1", "2", "3+"] * 50, pred=[0, 1, 2, 2] * 50)
    assert certify_file(Source(path, {}), Call(predictions="pred")).holdout_error == 0.25


@pytest.mark.parametrize("positive", [None, "True"])
def test_a_high_score_stands_for_true(positive, tmp_path):
    path = saved(tmp_path, label=Y == 1, score=SCORES)
    result = certify_file(
        Source(path, {}), Call(predictions="score", risk="auc", positive=positive)
    )
    assert 1 - result.holdout_error == pytest.approx(roc_auc_score(Y, SCORES))


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (
            [0.7, 0.2, "failed", 0.1],
            "row 4, column 'score': 'failed' is not a number.*--predictions",
        ),
        (["[0.727]", "[0.2]", "[0.9]", "[0.1]"], r"row 2, column 'score': '\[0.727\]'"),
    ],
)
def test_a_score_that_is_no_number_is_shown(scores, message, tmp_path):
    path = saved(tmp_path, label=[1, 0, 1, 0], score=scores)
    with pytest.raises(studies.InputError, match=message):
        certify_file(Source(path, {}), Call(predictions="score", risk="auc"))


def test_json_lines_are_named_as_such(tmp_path):
    (path := tmp_path / "p.jsonl").write_text('{"label":1,"pred":1}\n')
    with pytest.raises(studies.InputError, match="JSON files are not read"):
        certify_file(Source(path, {}), Call(predictions="pred"))


def test_each_pair_of_columns_is_a_task_on_shared_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(predictions_file, "certify_columns", lambda predictions, call: predictions)
    path = tmp_path / "p.csv"
    path.write_text("site,b,a,pa,pb,qa,qb\n1,0,1,1,1,0,0\n1,,0,0,,1,\n2,1,0,1,1,0,1\n")
    options = {"label": "a,b", "task": "site", "skip_unlabelled": True}
    read = certify_file(Source(path, options), Call(predictions="pa,pb", against="qa,qb"))
    assert {name: values.tolist() for name, values in read.columns.items()} == {
        "tasks": ["1:a", "1:a", "2:a", "1:b", "2:b"],
        "rows": [0, 1, 2, 0, 2],
        "y_true": [1, 0, 0, 0, 1],
        "y_pred": [1, 0, 1, 1, 1],
        "against": [0, 1, 0, 0, 1],
    }
    assert [part.rows for part in read.left_out] == [1]
    with pytest.raises(studies.InputError, match="--against names 1 column, and --label 2"):
        certify_file(Source(path, options), Call(predictions="pa,pb", against="qa"))


def test_pairs_of_columns_are_certified_as_a_matrix_is(tmp_path):
    labels = np.column_stack([Y, np.where(np.arange(600) % 5, 1 - Y, np.nan)])
    scores = np.column_stack([SCORES, -SCORES])
    path = saved(tmp_path, a=Y, b=labels[:, 1], pa=SCORES, pb=-SCORES)
    source = Source(path, {"label": "a,b", "skip_unlabelled": True})
    read = certify_file(source, Call(predictions="pa,pb", risk="auc"))
    assert read.tasks == ("a", "b")
    assert read.best().bound == certify_predictions(labels, scores, risk="auc").best().bound
