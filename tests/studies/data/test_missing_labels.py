import numpy as np
import pandas as pd
import pytest
from scipy import io

from studies import InputError, load_tasks

GAPS = "a,b,t1,t2\n0.1,2,1,0\n0.4,3,0,\n0.9,1,,1\n0.5,7,1,1\n"
X = np.array([[0.1, 2], [0.4, 3], [0.9, 1], [0.5, 7]])
Y = np.array([[1, 0], [0, np.nan], [np.nan, 1], [1, 1]])
FRAME = pd.DataFrame(np.hstack([X, Y]), columns=["a", "b", "t1", "t2"])


def assert_labelled_rows(tasks):
    assert (tasks.sizes, tasks.rows.tolist()) == ((3, 3), [0, 1, 3, 0, 2, 3])
    np.testing.assert_array_equal(tasks.X, X[tasks.rows])
    assert tasks.y.tolist() == [1, 0, 1, 0, 1, 1]
    assert [(part.rows, part.reason) for part in tasks.left_out] == [(2, "their label is missing")]


def test_each_task_gets_the_rows_that_have_its_label(write, workbook, tmp_path):
    FRAME.to_parquet(tmp_path / "gaps.parquet")
    np.save(tmp_path / "gaps.npy", FRAME.to_numpy())
    marked = FRAME.to_csv(index=False, header=False, na_rep="?")
    arff = "@relation r\n" + "".join(f"@attribute {name} real\n" for name in FRAME) + "@data\n"
    for source in [
        write(GAPS),
        write(FRAME.to_csv(sep=";", decimal=",", na_rep="NA", index=False), "r.csv"),
        write(arff + marked, "gaps.arff"),
        workbook(gaps=[line.split(",") for line in GAPS.split()]),
        tmp_path / "gaps.parquet",
        tmp_path / "gaps.npy",
        FRAME,
        FRAME.convert_dtypes(),
    ]:
        with pytest.raises(InputError, match=r"row \d, column .*missing.*--skip-unlabelled"):
            load_tasks(source, label="3-4")
        assert_labelled_rows(load_tasks(source, label="3-4", skip_unlabelled=True))


def test_gaps_in_a_matrix_of_targets(tmp_path):
    io.savemat(path := tmp_path / "gaps.mat", {"X": X, "Y": Y})
    assert_labelled_rows(load_tasks(path, skip_unlabelled=True))


def test_files_with_different_gaps_still_share_their_rows(write):
    tables = {t: FRAME[["a", "b", t]].rename(columns={t: "y"}) for t in ("t1", "t2")}
    paths = [write(table.to_csv(index=False), f"{t}.csv") for t, table in tables.items()]
    assert_labelled_rows(load_tasks(paths, skip_unlabelled=True))


@pytest.mark.parametrize("labels", [("2.5", "10"), ("no", "yes")])
def test_a_label_that_is_mostly_missing_keeps_its_kind(labels, write):
    path = write("a,b,y\n" + "7,1,\n" * 5 + "1,2,{}\n3,4,{}\n".format(*labels))
    tasks = load_tasks(path, skip_unlabelled=True)
    assert tasks.X.tolist() == [[1, 2], [3, 4]]
    assert tasks.y.tolist() == ([2.5, 10] if "10" in labels else ["no", "yes"])


def test_a_task_without_any_label_is_named(write):
    tasks = load_tasks(write("task,a,y\nn,1,0\nn,2,1\ns,3,\n"), skip_unlabelled=True)
    assert tasks.names == ("n",)
    assert "1 row left out" in tasks.describe()
    assert "tasks without any label: 's'" in tasks.describe()


def test_only_gaps_in_labels_are_passed_over(write):
    for old, new, message in [
        ("0.4", "x", "row 3, column 'a': 'x' is not a number"),
        ("7,1,1", "7,1,x", "row 5, column 't2': 'x' is not a number"),
        ("7,1,1", "7,1,inf", "row 5, column 't2': 'inf' is not a finite"),
    ]:
        with pytest.raises(InputError, match=message):
            load_tasks(write(GAPS.replace(old, new)), label="t1,t2", skip_unlabelled=True)
