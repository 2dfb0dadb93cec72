"""A certified model on raw tables: names, words, gaps and the type of its labels."""

import pickle

import numpy as np
import pandas as pd
import pytest

import mtl_models
import studies
from studies import InputError
from studies._certify.rows.dependence import signs_of_dependence

ROWS = 240
QUICK = {"draws": 0, "tune": "none", "methods": ["holdout"]}


def table(*, plain=False):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(ROWS, 3)), columns=["age", "dose", "bmi"])
    frame["task"] = np.tile(["a", "b"], ROWS // 2)
    score = frame.age - 0.3 * frame.bmi
    if not plain:
        frame["ward"] = rng.choice(["north", "south", "None"], ROWS)
        frame.loc[rng.random(ROWS) < 0.3, "dose"] = np.nan
        score = score + 3 * (frame.ward == "None") - 3 * frame.dose.isna()
    return frame.assign(label=np.where(score > 0, "yes", "no"))


def both_models(result, tmp_path):
    result.save_model(tmp_path / "m.npz")
    return pickle.loads(pickle.dumps(result.model)), studies.load_model(tmp_path / "m.npz")


@pytest.mark.parametrize("plain", [True, False])
def test_a_frame_is_matched_by_name_or_refused(plain, tmp_path):
    table(plain=plain).to_csv(tmp_path / "d.csv", index=False)
    tasks = studies.load_tasks(tmp_path / "d.csv")
    result = studies.certify(tasks, **QUICK)
    assert result.feature_names == tasks.feature_names
    frame = pd.read_csv(tmp_path / "d.csv")  # which makes a gap of the ward called None
    held = frame.iloc[result.model.holdout_rows]
    for model in both_models(result, tmp_path):
        wrong = model.predict(held.iloc[:, ::-1], tasks=held.task) != held.label
        assert wrong.groupby(held.task).mean().mean() == pytest.approx(result.holdout_error)
        np.testing.assert_array_equal(
            model.decision_function(frame.iloc[:, ::-1], tasks=frame.task),
            result.model.decision_function(tasks.X, tasks=tasks.task_ids),
        )
        for faulty, cause in [
            (frame.drop(columns="bmi"), "lacks columns that the model takes: 'bmi'"),
            (pd.concat([frame, frame.age], axis=1), "several columns called 'age'"),
            (frame.assign(age="old"), "row 1, column 'age': 'old' is not a number"),
            (tasks.X[:, :2], "X has 2 features"),
            *[(frame.assign(age=np.nan), "made for rows without gaps")] * plain,
        ]:
            with pytest.raises(InputError, match=cause):
                model.predict(faulty, tasks=frame.task)
    assert result.holdout_error < 0.25


@pytest.mark.parametrize("labels", [[False, True], [0, 1], [3, 5, 7], [0.0, 1.0], ["no", "yes"]])
@pytest.mark.parametrize("from_file", [True, False])
def test_labels_come_back_in_their_type(labels, from_file, tmp_path):
    frame = table(plain=True)
    frame["label"] = np.array(labels)[pd.qcut(frame.age, len(labels), labels=False)]
    frame.to_csv(tmp_path / "d.csv", index=False)
    tasks = studies.load_tasks(tmp_path / "d.csv" if from_file else frame)
    for model in both_models(studies.certify(tasks, risk="error", **QUICK), tmp_path):
        predicted = model.predict(frame, tasks=frame.task)
        assert predicted.dtype.kind == np.array(labels).dtype.kind
        assert np.mean(predicted == frame.label) > 0.8


def test_dates_name_the_tasks_of_a_model(tmp_path):
    frame = table().assign(task=pd.to_datetime(["2024-05-01", "2024-06-01"] * (ROWS // 2)))
    for model in both_models(studies.certify(studies.load_tasks(frame), **QUICK), tmp_path):
        by_text = model.predict(frame, tasks=frame.task.astype(str))
        np.testing.assert_array_equal(model.predict(frame, tasks=frame.task), by_text)


def redrawn(frame, rows):
    """With other values in these rows, among them new categories and gaps in a full column."""
    frame = frame.copy()
    frame.loc[rows, ["age", "dose"]] = np.random.default_rng(1).normal(9, 5, (len(rows), 2))
    frame.loc[rows[::2], "bmi"] = np.nan
    if "ward" in frame:
        frame.loc[rows, "ward"] = np.resize(["annex", "zoo", ""], len(rows))
    return frame


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"tune": "stability"},
        {"model": mtl_models.MultiTaskSVC("linear")},
        {"model": mtl_models.LinearMultiTaskClassifier(), "scale": True},
    ],
)
def test_redrawing_the_scored_rows_changes_no_saved_model(options):
    frame = table()
    first = studies.certify(studies.load_tasks(frame), draws=0, **options)
    tasks = studies.load_tasks(redrawn(frame, first.model.holdout_rows))
    second = studies.certify(tasks, draws=0, independent_rows=True, **options)
    assert first.model_hash == second.model_hash is not None
    assert first.holdout_error != second.holdout_error


@pytest.mark.parametrize("kernel", ["gaussian:median", "linear"])
def test_gaps_in_scored_rows_alone_change_no_prediction(kernel):
    frame, model = table(plain=True), mtl_models.MultiTaskSVC(kernel)
    first = studies.certify(studies.load_tasks(frame), model, **QUICK).model
    tasks = studies.load_tasks(redrawn(frame, first.holdout_rows))
    second = studies.certify(tasks, model, independent_rows=True, **QUICK).model
    np.testing.assert_array_equal(
        *(one.decision_function(frame, tasks=frame.task) for one in (first, second))
    )


def test_no_training_row_shapes_the_encoding():
    frame = table()
    first = studies.certify(studies.load_tasks(frame), **QUICK).model
    tasks = studies.load_tasks(redrawn(frame, first.train_rows))
    second = studies.certify(tasks, independent_rows=True, **QUICK).model
    np.testing.assert_array_equal(first._features(tasks.X)[0], second._features(tasks.X)[0])


def test_without_rows_set_aside_the_training_rows_give_the_medians_and_no_bound():
    tasks, model = studies.load_tasks(table(), drop="ward"), mtl_models.MultiTaskSVC("linear")
    result = studies.certify(tasks, model, draws=0)
    medians = np.nanmedian(tasks.features[result.model.train_rows].astype(float), axis=0)
    np.testing.assert_array_equal(result.model._features.encoding.medians, medians)
    assert [certificate.method for certificate in result.certificates] == ["holdout"]
    assert result.delta_shares == pytest.approx({"holdout": 0.04, "unspent": 0.01})
    assert studies.certify(tasks, model, scale=True, draws=0).best(holdout=False) is not None


@pytest.mark.parametrize("options", [{"holdout": 0}, {"methods": ["holdout", "pac-bayes"]}])
def test_a_bound_from_training_rows_with_gaps_is_refused_with_advice_that_works(options):
    tasks, model = studies.load_tasks(table(), drop="ward"), mtl_models.MultiTaskSVC("linear")
    with pytest.raises(ValueError, match="set some aside with scale=True"):
        studies.certify(tasks, model, **options, draws=0)
    result = studies.certify(tasks, model, scale=True, **options, draws=0)
    assert result.model._features.encoding.medians.all()
    assert result.best(holdout=False) is not None


def test_the_other_protocols_and_a_new_task_take_raw_rows(tmp_path):
    frame = table()
    picked = studies.certify(studies.load_tasks(frame), protocol="pick-to-learn", tune="none")
    real = frame.assign(label=1.0 * (frame.ward == "None"))
    averaged = studies.certify(studies.load_tasks(real), protocol="progressive", y_range=(0, 1))
    for result in (picked, averaged):
        ours, saved = (
            model.predict(frame, tasks=frame.task) for model in both_models(result, tmp_path)
        )
        np.testing.assert_array_equal(ours, saved)
    assert np.abs(ours - real.label).mean() < 0.2

    frame = frame.assign(task=np.arange(ROWS) % 4, label=frame.label == "yes")
    frame.to_csv(tmp_path / "d.csv", index=False)
    result = studies.certify(studies.load_tasks(tmp_path / "d.csv"), new_tasks=0.25, **QUICK)
    new = result.model.for_new_task(frame.iloc[:, ::-1], frame.label).predict(frame)
    assert new.dtype == bool and np.mean(new == frame.label) > 0.8


def test_categories_and_medians_are_not_saved_unasked(run_and_save, tmp_path):
    for dropped, held in (("dose", "names of categories"), ("ward", "median of each feature")):
        table().to_csv(path := tmp_path.parent / "words.csv", index=False)
        stored = run_and_save("certify", path, "--model", "trace", "--drop", dropped, "--draws", 0)[
            2
        ]
        assert held in stored.model_note
        assert not (tmp_path / "model.npz").exists()


def test_dependent_rows_are_seen_among_words_and_gaps():
    def signs(frame):
        tasks = studies.load_tasks(frame)
        return " ".join(signs_of_dependence(tasks, list(tasks._members.values())))

    frame = table()
    assert not signs(frame)
    wider = frame.assign(pulse=np.random.default_rng(1).normal(size=ROWS))
    copied = pd.concat([wider, wider[wider.dose.isna()]]).sample(frac=1, random_state=0)
    assert "repeat the features" in signs(copied)
    assert "Successive rows" in signs(frame.sort_values("ward"))
    year = np.where(np.arange(ROWS) % 9, 1900 + np.arange(ROWS) // 2, np.nan)
    assert "time order, by column 'year'" in signs(frame.assign(year=year))
