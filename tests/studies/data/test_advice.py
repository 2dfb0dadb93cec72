"""Each message of the readers that gives advice, and the result of following it."""

import dataclasses
import importlib.metadata
import re
import sys
import warnings
from pathlib import Path

import click
import h5py
import hdf5storage
import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import io

from studies import InputError, Tasks, load_tasks
from studies._data import as_tasks, limits, load_grams
from studies._data.options import data_options
from studies._data.readers import array_files, files

X = np.array([[0.5, 3], [1.25, 2], [1200.5, 0], [0.125, 7]])
Y = np.array([0, 0, 1, 1])
XY = np.column_stack([X, Y])
FRAME = pd.DataFrame(XY, columns=["a", "b", "y"])
TABLE = [["a", "b", "y"], *XY.tolist()]
BODY = "0.5,3,0\n1.25,2,0\n1200.5,0,1\n0.125,7,1\n"
CSV = "a,b,y\n" + BODY
ARFF = "@relation r\n@attribute a real\n@attribute b real\n@attribute y real\n@data\n" + BODY
NAMED = ARFF.replace("@attribute a", "@attribute task string\n@attribute a").replace(BODY, "")
PAGES = X.reshape(2, 2, 2)
WIDE = np.zeros((4, 30))


@click.command()
@data_options
def read(source):
    return source.load()


def with_column(name, *cells):
    """The table with one more column in front."""
    return "".join(f"{c},{line}\n" for c, line in zip([name, *cells], CSV.split(), strict=True))


def cells(*items):
    array = np.empty((1, len(items)), dtype=object)
    for i, item in enumerate(items):
        array[0, i] = item
    return array


def save(path, content):
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for name, rows in content.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name == "hidden" else "visible"
            for row in rows:
                sheet.append(row)
            if name == "stray":
                sheet["Z100000"] = "note"
        book.save(path)
    elif path.suffix == ".npz":
        np.savez(path, **content)
    elif path.suffix == ".mat":
        io.savemat(path, content)
    else:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


@dataclasses.dataclass
class Advice:
    """The `message` that `files` give, and the options to `add`, or `mended` files."""

    message: str
    files: dict
    add: str = ""
    mended: dict | None = None
    given: str = ""
    X: np.ndarray = dataclasses.field(default_factory=lambda: X)
    limit: int | None = None


def text(message, content, add="", mended=None, name="d.csv", **more):
    return Advice(message, {name: content}, add, mended and {name: mended}, **more)


def arrays(message, content, add="", mended=None, **more):
    return text(message, content, add, mended, "d.npz", **more)


def sheets(message, content, add="", mended=None):
    return text(message, content, add, mended, "d.xlsx")


TWELVE = np.tile(X, (3, 1))
BOTH = {"X": X, "y": Y}
ADVICE = [
    # Text
    text("name its encoding", CSV.replace("a", "ä").encode("cp1252"), "--encoding cp1252"),
    text("name its encoding", CSV.encode("utf-16"), "--encoding utf-16"),
    text("quotation mark left open", CSV.replace("1.25", '"1.25'), mended=CSV),
    text("if an unusual character", CSV.replace(",", ":"), "--separator :"),
    text("takes one character", CSV.replace(",", "\t"), "--separator tab", given="--separator ab"),
    text("must be '.' or ','", CSV, "--decimal .", given="--decimal point"),
    text("say which with", "0,1,2\n" + BODY * 3, "--header", X=TWELVE),
    text("say which with", "0,1,2\n" + BODY * 3, "--no-header", X=np.vstack([[0, 1], TWELVE])),
    text("has 4 fields.*mend it", CSV.replace("3,0", "3,0,9"), mended=CSV),
    text("has 2 fields.*for rows above", "2024,12\n" + BODY, "--skip 1"),
    text("the header has.*mend it", CSV.replace("a,b", "a"), mended=CSV),
    text("the header has", CSV.replace("a,b", "a"), "--skip 1"),
    text("the header has|fields where", "a:b:y\n1,5:2:0\n2,5:3,5:1\n1,5:1:1\n1,5:4:0\n",
         "--separator :", X=[[1.5, 2], [2.5, 3.5], [1.5, 1], [1.5, 4]]),
    text("if the row is not data", "first,2,0\n" + BODY, "--header", given="--label 3"),
    text("looks like a summary", CSV + "Total,12,2\n", mended=CSV),
    # Cells
    text("mend the cell, or leave", CSV.replace("1.25", "x"), mended=CSV),
    text("leave the column out", with_column("c", 1, "x", 3, 4), "--drop c"),
    text("every value is missing", with_column("c", *["NA"] * 4), "--drop c"),
    text("holds dates", with_column("c", *["2024-05-01"] * 4), "--drop c"),
    text("only by case", with_column("task", *"nNss"), "--categorical task"),
    text("which mark is the decimal", CSV.replace("1200.5", '"1,200.5"'), "--decimal ."),
    text("mend the cell, or choose", CSV.replace("7,1", "7,x"), mended=CSV),
    text("is empty", with_column("label", *[""] * 4), "--drop label --label y"),
    text("fill it in", CSV.replace("7,1", "7,"), mended=CSV),
    text("only the rows that have", CSV + "1,2,\n", "--skip-unlabelled"),
    text("needs its task", with_column("task", 1, "", 2, 2), mended=with_column("task", *"1122")),
    text("spell them alike", with_column("task", *"nNss"), mended=with_column("task", *"nnss")),
    text("looks like an id", CSV.replace("a,", "user_id,"), "--features 1-2",
         given="--drop b", X=X[:, :1]),
    # Columns
    text("give a position", CSV.replace("b", "y"), "--label 3", given="--label y"),
    text("positions run from 1 to 3", CSV, "--label 3", given="--label z"),
    text("both give the task", "task,tasks,y\n" + BODY, "--task task", X=X[:, 1:]),
    text("the label could be", CSV.replace("b,y", "class,label"), "--label label"),
    text("only one value", "1,0,5\n2,1,5\n3,0,5\n", "--label 2", X=[[1, 5], [2, 5], [3, 5]]),
    text("left for the label", CSV, "--features 1-2 --label 3", given="--features 1-3"),
    text("need different names", "a,u,u\n1,2,3\n", "", "a,u,v\n1,2,3\n", given="--label 2-3", X=1),
    # Several files or sheets
    Advice("features are not", {"d/1.csv": CSV, "d/2.csv": with_column("c", *"1234")},
           "--features a,b", X=np.vstack([X, X])),
    Advice("labels are not", {"d/1.csv": CSV, "d/2.csv": CSV.replace("y", "class")},
           "--label 3", X=np.vstack([X, X])),
    Advice("name the columns alike", {"d/1.csv": CSV, "d/2.csv": CSV.replace("b", "c")},
           mended={"d/1.csv": CSV, "d/2.csv": CSV}, X=np.vstack([X, X])),
    Advice("read fewer files", {"d/1.csv": CSV, "d/2.csv": "u,y\n1,2\n"}, mended={"d/1.csv": CSV}),
    Advice("for other endings", {"d/1.log": CSV}, "--format text"),
    text("must be one of text", CSV, "--format text", given="--format csv"),
    Advice("save the data as", {"d.pkl": b""}, mended={"d.csv": CSV}),
    sheets("fewer sheets", {"one": TABLE, "two": [["u", "y"], [1, 2]]}, "--sheet one"),
    sheets("name a hidden one", {"hidden": TABLE}, "--sheet hidden"),
    sheets("delete the stray cells", {"stray": TABLE}, mended={"one": TABLE}),
    # ARFF
    text("write . for", NAMED + "n 1 0\n", "", NAMED + "n 1 ? 0\n", "d.arff", X=1,
         given="--drop b"),
    text("put quotation marks", NAMED + "n w,1,1,0\n", "", NAMED + "'n w',1,1,0\n", "d.arff", X=1),
    # Arrays
    arrays("astype", {"X": X, "y": Y.astype(object)}, mended={"X": X, "y": Y.astype(str)}),
    arrays("only the rows", {"X": np.vstack([X, X[0]]), "y": [*Y, np.nan]}, "--skip-unlabelled"),
    arrays("holds the features", {"A": X, "B": 2 * X, "y": Y}, "--features A"),
    arrays("holds the label", {"X": X, "u": Y, "v": -Y}, "--label u"),
    arrays("could be the label", BOTH | {"target": Y}, "--label target"),
    arrays("could be the task", BOTH | {"task": Y, "tasks": Y}, "--task tasks"),
    arrays("one variable each", {"Xtrain": X, "Xtest": X, "y": Y}, "--features Xtest --label y"),
    arrays("as in --label 3", {"data": XY}, "--label 3"),
    arrays("beside it as y", {"x": X[:, 0]}, mended={"x": X[:, 0], "y": Y}, X=X[:, :1]),
    arrays("an axis of classes", {"data": PAGES.T}, "--axes features,rows,classes"),
    arrays("an axis of classes", {"faces": PAGES.T}, "--axes features,rows,classes"),
    arrays("an axis of classes", {"data": PAGES.T, "version": 2}, "--axes features,rows,classes"),
    text("each cell is a class", {"data": cells(*PAGES)}, "--axes classes,rows,features",
         name="d.mat"),
    arrays("takes rows, features", {"data": PAGES.T}, "--axes features,rows,classes",
           given="--axes 1,2,3"),
    arrays("name another order", {"X": X[..., None], "y": Y}, "--axes rows,features,tasks"),
    arrays("flatten images", {"X": X[..., None], "y": Y}, mended=BOTH),
    arrays("one row per example", {"X": X, "Y": np.eye(2, 4)}, mended={"X": X, "Y": np.eye(4, 2)},
           X=np.vstack([X, X])),
    # Sizes, under a lower limit
    arrays("name only some", BOTH | {"raw": WIDE}, "--features X --label y", limit=125),
    arrays("save fewer rows or features", {"X": WIDE, "y": Y}, mended=BOTH, limit=100),
    Advice("read fewer files", {"d/1.csv": CSV, "d/2.csv": CSV}, mended={"d/1.csv": CSV}, limit=20),
    text("save fewer rows", "0 200:1\n", "", "0 1:1\n", "d.svm", X=1, limit=100),
    text("name fewer pairs", "a,y\n1,0\n1,1\n1,2\n1,3\n", "--pairs 0/1", given="--pairs all", X=1,
         limit=10),
]  # fmt: skip


def load(folder, contents, options):
    folder.mkdir()
    for name, content in contents.items():
        save(folder / name, content)
    data = folder / Path(next(iter(contents))).parts[0]
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        return read.main([str(data), *options.split()], standalone_mode=False)


@pytest.mark.parametrize("advice", ADVICE, ids=lambda advice: f"{advice.message} {advice.add}")
def test_following_the_advice_reads_the_data(advice, tmp_path, monkeypatch):
    if advice.limit:
        monkeypatch.setattr(limits, "MAX_VALUES", advice.limit)
        monkeypatch.setattr(array_files, "MAX_VALUES", advice.limit)
        monkeypatch.setattr(array_files, "_LARGE", advice.limit // 16)
    with pytest.raises((InputError, UserWarning), match=advice.message) as caught:
        load(tmp_path / "before", advice.files, advice.given)
    for flag in re.findall(r"--[\w-]+", advice.add):
        assert flag in f"{caught.value} {advice.given}"
    tasks = load(tmp_path / "after", advice.mended or advice.files, f"{advice.given} {advice.add}")
    np.testing.assert_array_equal(tasks.X, advice.X)


def test_a_spreadsheet_under_another_ending(tmp_path):
    save(path := tmp_path / "d.xlsx", {"one": TABLE})
    path = path.rename(tmp_path / "d.bin")
    with pytest.raises(InputError, match="its format with --format"):
        load_tasks(path)
    np.testing.assert_array_equal(load_tasks(path, format="xlsx").X, X)


def test_a_large_table_as_npz(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_TABLE_BYTES", 10)
    with pytest.raises(InputError, match=r"a large table as \.npz"):
        load(tmp_path / "text", {"d.csv": CSV}, "")
    np.testing.assert_array_equal(load(tmp_path / "npz", {"d.npz": {"table": XY}}, "").X, X)


def test_gram_matrices_in_place_of_many_features(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VALUES", 100)
    with pytest.raises(InputError, match="pass them with --grams"):
        load(tmp_path / "wide", {"d.npz": {"X": WIDE + 1, "y": Y}}, "")
    save(path := tmp_path / "K.npz", {"K": (WIDE + 1) @ (WIDE + 1).T})
    np.testing.assert_array_equal(load_grams(path)[1], np.full((1, 4, 4), 30))


@pytest.mark.parametrize(
    ("advised", "shapes"),
    [
        (lambda K: {"K": K[:, None]}, [(1, 3, 3)] * 2),
        (lambda K: {"K": K[None]}, [(2, 3, 3)]),
        (lambda K: {"K1": K[0], "K2": K[1]}, [(3, 3)] * 2),
    ],
)
def test_a_stack_of_gram_matrices(advised, shapes, tmp_path):
    save(path := tmp_path / "K.npz", {"K": (K := np.ones((2, 3, 3)))})
    with pytest.raises(InputError, match=r"one array per task.*K\[:, None\] for tasks, K\[None\]"):
        load_grams(path)
    save(path, advised(K))
    assert [gram.shape for gram in load_grams(path)[1]] == shapes


def test_a_matlab_object_saved_as_an_array(tmp_path):
    hdf5storage.savemat(path := str(tmp_path / "d.mat"), {"T": XY})
    with h5py.File(path, "a") as file:
        file["T"].attrs["MATLAB_object_decode"] = 3
    with pytest.raises(InputError, match="table2array"):
        load_tasks(path)
    hdf5storage.savemat(path, {"T": XY}, truncate_existing=True)
    np.testing.assert_array_equal(load_tasks(path).X, X)


def test_the_package_named_for_parquet_is_the_one_that_reads_it(tmp_path, monkeypatch):
    FRAME.to_parquet(path := tmp_path / "d.parquet")
    with monkeypatch.context() as without:
        without.setitem(sys.modules, "pyarrow", None)
        with pytest.raises(InputError, match=r"python -m pip install pyarrow$"):
            load_tasks(path)
    assert importlib.metadata.version("pyarrow")
    np.testing.assert_array_equal(load_tasks(path).X, X)


@pytest.mark.parametrize(
    ("wrong", "message", "advised"),
    [
        (lambda _: load_tasks(X), r"use Tasks\(X, y, task_ids\)", lambda _: Tasks(X, Y, Y)),
        (lambda _: as_tasks(FRAME), "use studies.load_tasks", lambda _: load_tasks(FRAME)),
        (load_tasks, "pass a data frame", lambda path: load_tasks(pd.read_json(path))),
        (
            lambda path: load_tasks(path.with_suffix(".csv"), header=1),
            "True or False.*see also skip",
            lambda path: load_tasks(path.with_suffix(".csv"), header=True, skip=1),
        ),
    ],
)
def test_advice_on_calls_from_python(wrong, message, advised, tmp_path):
    FRAME.to_json(path := tmp_path / "d.json")
    path.with_suffix(".csv").write_text("u,v,w\n" + CSV)
    with pytest.raises(InputError, match=message):
        wrong(path)
    np.testing.assert_array_equal(as_tasks(advised(path)).X, X)
