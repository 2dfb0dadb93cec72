"""Names, words and gaps, from a table to `Tasks` and back to a data frame."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from studies import InputError, Tasks, load_tasks

TABLE = "sex,age,plan,label\nM,30,01,yes\nF,,1,no\nNA,50,01,yes\nF,40,2,no\n"


def with_column(cells):
    """A table whose column c holds these cells."""
    return "c,a,label\n" + "".join(f"{cell},0.5,{i % 2}\n" for i, cell in enumerate(cells))


def test_words_and_gaps_stay_as_they_are_and_are_named(write):
    tasks = load_tasks(write(TABLE))
    assert tasks.feature_names == ("sex", "age", "plan")
    assert tasks.X[:, 0].tolist() == ["M", "F", "", "F"]
    np.testing.assert_array_equal(tasks.X[:, 1].astype(float), [30, np.nan, 50, 40])
    assert "categories in 'sex'; gaps in 'sex', 'age'" in tasks.describe()
    frame = pd.read_csv(write(TABLE))
    assert load_tasks(frame).hash == Tasks(frame.iloc[:, :3], frame.label).hash == tasks.hash
    assert load_tasks(write(TABLE.replace("M", "W"))).hash != tasks.hash


def test_a_source_without_names_has_none(write):
    assert Tasks([[1.0]], [1]).feature_names is None
    assert load_tasks(write("1,2,0\n3,4,1\n")).feature_names is None


def test_categorical_takes_a_column_as_it_is_spelt(write):
    tasks = load_tasks(write(TABLE), categorical="plan,sex")
    assert tasks.X[:, [0, 2]].tolist() == [["M", "01"], ["F", "1"], ["NA", "01"], ["F", "2"]]
    frame = pd.DataFrame({"plan": pd.Categorical([1, 2, 1, 2]), "label": [0, 1, 1, 0]})
    assert load_tasks(frame).X.ravel().tolist() == ["1", "2", "1", "2"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([*range(7), "broken"], "row 9, column 'c': 'broken' is not a number"),
        ([*(i / 7 for i in range(15)), *["<LOD"] * 30], "'<LOD' is not a number"),
        ([f"{i % 20} kg" for i in range(99)], "numbers with a unit"),
        ([f"2024-05-0{1 + i % 2}" for i in range(9)], "holds dates"),
        (["ann", "bo", "cy", "di", "ed", "flo", "gus", "hal"], "8 different words in 8 rows"),
        (["male", "Male", "female"], "'male', 'Male' differ only by case"),
        (["good", "good.", "poor"], "differ only by accents, spacing or marks"),
        (["good", "\x1b[32mgood\x1b[0m", "poor"], "differ only by accents, spacing or marks"),
    ],
)
def test_a_likely_mistake_is_refused_until_it_is_declared(cells, cause, write):
    path = write(with_column(cells))
    with pytest.raises(InputError, match=f"{cause}.*--categorical"):
        load_tasks(path)
    assert load_tasks(path, categorical="c").X[:, 0].tolist() == list(map(str, cells))


@pytest.mark.parametrize(
    ("role", "field"), [("label", "y"), ("task", "task_ids"), ("group", "groups")]
)
@pytest.mark.filterwarnings("error")
def test_names_that_differ_by_case_alone(role, field, write):
    one = write(with_column(["yes", "no", "YES", "no"]))
    two = [
        write(with_column(["yes", "no"]), "a.csv"),
        write(with_column(["YES", "no", "no"]), "b.csv"),
    ]
    for source in (one, two):
        options = {role: "c", "features": "a"}
        with pytest.raises(InputError, match=r"'yes', 'YES' differ only by case.*--categorical"):
            load_tasks(source, **options)
        tasks = load_tasks(source, categorical="c", **options)
        assert set(getattr(tasks, field)) == {"yes", "YES", "no"}


def test_a_header_that_lacks_a_name_is_refused(write):
    with pytest.raises(InputError, match="column 4 is filled but has no name"):
        load_tasks(write("age;mid;final;\n15;0;8;9\n16;1;9;10\n"), label="final")


def test_one_file_may_leave_a_column_empty_but_not_change_its_kind(write):
    words = write(with_column(["p", "q"]), "a.csv")
    tasks = load_tasks([words, write(with_column(["", "NA", ""]), "b.csv")])
    assert tasks.X[:, 0].tolist() == ["p", "q", "", "", ""]
    with pytest.raises(InputError, match="'c' has words in a, and numbers in b"):
        load_tasks([words, write(with_column([1, 2]), "b.csv")])


def test_dates_are_the_same_task_ids_from_every_source(write, workbook):
    days = [datetime.date(2024, 5, day) for day in (1, 2, 1, 2)]
    frame = pd.DataFrame({"task": pd.to_datetime(days), "a": [0.5, 1, 2, 3], "y": [0, 1, 1, 0]})
    sheet = workbook(one=[list(frame), *zip(days, frame.a, frame.y, strict=True)])
    sources = (frame, frame.assign(task=days), write(frame.to_csv(index=False)), sheet)
    ids = (days, frame.task, frame.task.to_numpy("datetime64[D]"))
    every = [*map(load_tasks, sources), *(Tasks(frame[["a"]], frame.y, given) for given in ids)]
    assert {tasks.names for tasks in every} == {("2024-05-01", "2024-05-02")}


def test_merged_cells_are_no_gaps(workbook):
    rows = [["north", 1, 0], [None, 2, 1], [None, 3, 0], ["south", 4, 1]]
    book = openpyxl.load_workbook(path := workbook(one=[["ward", "a", "y"], *rows]))
    book["one"].merge_cells("A2:A3")
    book.save(path)
    assert load_tasks(path).X[:, 0].tolist() == ["north", "north", "", "south"]


def test_scaling_leaves_words_and_gaps(write):
    tasks = load_tasks(write(TABLE), scale=True)
    assert tasks.X[:, 0].tolist() == ["M", "F", "", "F"]
    np.testing.assert_array_equal(tasks.X[:, 1].astype(float), [0, np.nan, 1, 0.5])


def test_some_rows_as_a_frame_know_nothing_of_the_others(write):
    tasks = load_tasks(write(TABLE))
    training = tasks.columns.frame(tasks.features[1:])
    expected = pd.read_csv(write(TABLE), skiprows=[1], dtype={"sex": "category", "plan": float})
    pd.testing.assert_frame_equal(training, expected.drop(columns="label"))
    scored = tasks.columns.frame(tasks.features[:2], like=training)
    assert scored.sex.dtype == training.sex.dtype
    assert scored.sex.isna().tolist() == [True, False]
