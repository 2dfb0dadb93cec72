"""Which rows a report speaks of, and the signs that they are not independent."""

import itertools
import json
import warnings

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.svm import SVC

import mtl_models
import studies
from studies._certify.rows import dependence
from studies._cli.main import main

QUICK = {"methods": ["holdout"], "jobs": 1}
SVM = mtl_models.MultiTaskSVC("gaussian:2", C=10)


def command(*arguments):
    words = ["certify", *map(str, arguments), "--methods", "holdout", "--json"]
    outcome = CliRunner().invoke(main, words, catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.stderr
    return json.loads(outcome.stdout)


def doubts(tasks, model=SVM, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = studies.certify(tasks, model, **QUICK, **options)
    texts = [one.text for one in result.assumptions if one.doubted]
    assert texts == [f"{one.message}." for one in caught]
    return " ".join(texts)


def refusal(tasks, model=SVM, **options):
    with pytest.raises(studies.InputError, match="do not look like independent draws") as caught:
        studies.certify(tasks, model, **QUICK, **options)
    return str(caught.value)


@pytest.fixture
def drifting(tmp_path):
    """The first rows of the large class are easy, and the others look like the small class."""
    x = np.random.default_rng(0).normal(size=1200) - 8 * (np.arange(1200) < 200)
    pd.DataFrame({"x": x, "label": np.arange(1200) >= 1000}).astype(float).to_csv(
        tmp_path / "drift.csv", index=False
    )
    return tmp_path / "drift.csv"


def test_the_command_picks_at_random(drifting):
    # No classifier has a balanced error below 0.4 on this file.
    balanced = drifting, "--balance", "--independent-rows"
    report = command(*balanced)
    assert report["certificates"][0]["bound"] > 0.4
    assert report["left_out"][0]["rows"] == 800
    assert report["left_out"][0]["reason"] == "--balance kept rows at random"
    assert command(*balanced, "--pick", "first")["certificates"][0]["bound"] < 0.1
    assert command(*balanced, "--seed", 1)["data_hash"] != report["data_hash"]


@pytest.mark.parametrize("cut", [{"balance": True}, {"per_class": 150}, {"rows": 1100}])
def test_rows_cut_by_position_are_named_wherever_the_verdict_goes(drifting, cut):
    first = studies.load_tasks(drifting, pick="first", **cut)
    with pytest.warns(UserWarning) as caught:
        result = studies.certify(first, SVM, independent_rows=True, **QUICK)
    assert "no sample of the file" in str(caught[0].message)
    for text in (str(result), result.to_latex(), result.to_html()):
        assert "only rows like the first rows of the file" in " ".join(text.split())
    assert "no sample" not in doubts(studies.load_tasks(drifting, **cut), independent_rows=True)


def test_every_row_is_accounted_for():
    tasks = studies.load_tasks(pairs="0/1,0/2", per_class=100, pick="random")
    result = studies.certify(tasks, **QUICK)
    left_out = [part.rows for part in result.left_out]
    # 1,797 digits, and the 100 zeros count once more for their second task.
    assert sum(left_out) + sum(result.sizes) + sum(result.holdout_sizes) == 1797 + 100
    assert left_out[:2] == [797, 700]
    assert "Left out: 797 rows, because --per-class 100 kept rows at random" in result.to_html()


def test_landmine_is_certified_above_its_error_on_the_whole_file(data_dir):
    report = command(data_dir / "LandmineData.mat", "--balance", "--independent-rows")
    bound = report["certificates"][0]["bound"]
    picked = studies.load_tasks(data_dir / "LandmineData.mat", balance=True, pick="random")
    whole = studies.load_tasks(data_dir / "LandmineData.mat")
    model = studies.certify(picked, independent_rows=True, **QUICK).model
    wrong = pd.Series(model.predict(whole.X, tasks=whole.task_ids) != whole.y)
    assert wrong.groupby([whole.task_ids, whole.y]).mean().mean() < bound < 0.5


@pytest.fixture
def two_labels(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 2)), columns=["u", "v"])
    frame.assign(a=1 * (frame.u > 0.5), b=1 * (frame.v > 0)).to_csv(tmp_path / "t.csv", index=False)
    return tmp_path / "t.csv"


@pytest.mark.parametrize("cut", [{"balance": True}, {"per_class": 40}, {"rows": 100}])
def test_shared_rows_are_dealt_before_they_are_chosen(two_labels, cut):
    options = {"label": "a,b", "pick": "random", **cut}
    with pytest.raises(studies.InputError, match="deal=True"):
        studies.certify(studies.load_tasks(two_labels, **options), SVM, **QUICK)
    dealt = studies.load_tasks(two_labels, deal=True, **options)
    assert not dealt.shares_rows
    assert not doubts(dealt)
    ((name, value),) = cut.items()
    flag = ["--" + name.replace("_", "-"), *[value] * (value is not True)]
    assert command(two_labels, "--label", "a,b", *flag)["data_hash"] == dealt.hash


@pytest.mark.parametrize("complete", [True, False])
def test_a_share_that_is_read_from_the_file_is_declared(two_labels, complete):
    frame = pd.read_csv(two_labels)
    frame.assign(b=frame.b.where(complete | (frame.u > 0))).to_csv(two_labels, index=False)
    tasks = studies.load_tasks(two_labels, label="a,b", skip_unlabelled=True)
    texts = [one.text for one in studies.certify(tasks, SVM, holdout=0, draws=0).assumptions]
    assert any("shared by more tasks" in text for text in texts) != complete


@pytest.mark.parametrize("share", ["holdout", "set_aside"])
def test_a_share_that_the_protocol_would_ignore_is_refused(share):
    tasks, options = studies.synthetic_tasks(sizes=[20, 20]), {"protocol": "pick-to-learn"}
    with pytest.raises(studies.InputError, match=r"--set-aside.: .*leave out those options"):
        studies.certify(tasks, SVM, **options, **{share: 0.5})
    assert studies.certify(tasks, SVM, **options).best().method == "pick-to-learn"


def continuous(rng, rows=600, features=3):
    X = rng.normal(size=(rows, features))
    return X, np.where(X[:, 0] + rng.normal(size=rows) > 0, 1, -1)


@pytest.mark.parametrize("share", [0.015, 0.19])
@pytest.mark.parametrize("digits", [2, 12])
def test_repeats_among_distinct_rows_are_refused(share, digits):
    rng = np.random.default_rng(0)
    X, y = continuous(rng)
    index = rng.permutation(np.append(np.arange(600), np.arange(round(600 * share))))
    tasks = studies.Tasks(X.round(digits)[index], y[index])
    assert f"{round(600 * share)} rows repeat" in refusal(tasks)
    assert not doubts(tasks.take(np.sort(np.unique(index, return_index=True)[1])))


def test_rows_of_coarse_features_may_coincide():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 4, size=(600, 6))
    assert 0.03 < pd.DataFrame(X).duplicated().mean() < 0.2
    assert not doubts(studies.Tasks(X, X[:, 0] > 1))


def test_a_few_rows_in_two_tasks_are_refused():
    X, y = continuous(np.random.default_rng(0))
    X[300:310] = X[:10]
    assert "10 rows repeat the features of an item" in refusal(
        studies.Tasks(X, y, np.arange(600) // 300)
    )


@pytest.mark.parametrize("regression", [False, True])
def test_visits_of_one_patient_are_refused(regression):
    rng = np.random.default_rng(0)
    X, y = (np.repeat(part, 5, axis=0) for part in continuous(rng, 60))
    tasks = studies.Tasks(X + rng.normal(size=X.shape), y + regression * rng.normal(size=300))
    model = None if regression else SVM
    options = {"y_bound": 9} if regression else {}
    assert "Successive rows are more alike" in refusal(tasks, model, **options)
    assert not doubts(tasks.take(np.arange(0, 300, 5)), model, **options)


@pytest.mark.parametrize("options", [{"tune": "rademacher"}, {"fixed_class_counts": True}])
def test_the_advice_on_groups_says_what_else_must_change(options):
    rng = np.random.default_rng(0)
    X, y = (np.repeat(part, 5, axis=0) for part in continuous(rng, 60))
    X += rng.normal(size=X.shape) / 3
    assert "default --protocol" in refusal(studies.Tasks(X, y), **options)
    assert "default --protocol" not in refusal(studies.Tasks(X, y))
    grouped = studies.Tasks(X, y, groups=np.arange(300) // 5)
    with pytest.raises(studies.InputError, match="groups"):
        doubts(grouped, **options)
    assert not doubts(grouped)


def test_a_file_sorted_by_class_is_not_refused():
    X, y = continuous(np.random.default_rng(0))
    assert not doubts(studies.Tasks(X, y).take(np.argsort(y, kind="stable")))


def test_false_alarms_over_every_order_of_some_rows():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(7, 3))
    orders = list(itertools.permutations(range(7)))[::3]
    alarms = [dependence.neighbours_are_alike([rows[list(order)]], rng) for order in orders]
    assert 0 < np.mean(alarms) <= 0.01
    assert not dependence.neighbours_are_alike([np.ones((50, 2))], rng)


def test_held_out_rows_of_an_outside_model_that_were_cut_by_position(drifting):
    X, y = continuous(np.random.default_rng(0), features=1)
    train, svc = studies.Tasks(X, y > 0), SVC(gamma=1).fit(X, 1.0 * (y > 0))
    held = studies.load_tasks(drifting, balance=True, pick="first")
    with pytest.warns(UserWarning, match="no sample of the file"):
        result = studies.certify_svc(
            [svc], train, holdout=held, independent_rows=True, methods=["holdout"]
        )
    assert "only rows like the first rows of the file" in result.to_latex()
