import gzip
import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

from studies import InputError, load_tasks

CLEAN = """\
task,width,height,label
Zürich,0.5,-3,yes
NA,1.25,2,no
Zürich,1200.5,0,no
NA,0.125,7,yes
"""
LINES = CLEAN.splitlines()
SPACED = CLEAN.replace(",", "   ")
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def numbered(corner, text=CLEAN, separator=","):
    header, *body = text.splitlines()
    return "\n".join([corner + header] + [f'"{i}"{separator}{row}' for i, row in enumerate(body)])


SAME = {
    "clean": CLEAN,
    "decimal commas": GERMAN,
    "quoted decimal commas": '"' + GERMAN.strip().replace(";", '","').replace("\n", '"\n"') + '"',
    "tabs": CLEAN.replace(",", "\t"),
    "trailing tab": CLEAN.replace(",", "\t").replace("\n", "\t\n"),
    "aligned": SPACED,
    "aligned with a title": "Lakes of 2024 as we measured them\n" + SPACED,
    "numpy header": "# " + SPACED,
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "spaces": CLEAN.replace(",", " , ").replace("NA", '"NA"'),
    "capitals": CLEAN.replace(LINES[0], LINES[0].upper()),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "title": "Lakes, spring\n\n" + CLEAN,
    "padded title": "Lakes,,,\nRows,4,,\n,,,\n" + CLEAN,
    "sep line": "sep=;\n" + GERMAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "pandas index": numbered(","),
    "pandas index saved twice": numbered(",", numbered("Unnamed: 0,")),
    "R write.csv": numbered('"",'),
    "R write.table": numbered("", SPACED, " "),
    "numbers as names": CLEAN.replace("width,height", "400,410"),
    "typographic minus": CLEAN.replace("-", "\u2212"),
}


@pytest.mark.parametrize("form", SAME)
def test_a_table_as_people_save_it(form, write, assert_clean):
    assert_clean(load_tasks(write(SAME[form])))


@pytest.mark.parametrize(
    ("content", "message", "options"),
    [
        (CLEAN.encode("cp1252"), "--encoding", {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), "--encoding", {"encoding": "utf-16"}),
        (CLEAN.replace("1200.5", '"1,200.5"'), "row 4.*--decimal", {"decimal": "."}),
        (GERMAN.replace("1200,5", "1.200,5"), "--decimal", {"decimal": ","}),
        ("id,size,size,kind\n" + CLEAN, "see --header and --skip", {"skip": 1}),
        (CLEAN.replace(",", ":"), "--separator", {"separator": ":"}),
        (CLEAN.replace("width", "class"), "--label", {"label": 4}),
        (
            CLEAN.replace("\n", ",7\n").replace("label,7", "label,"),
            "no name.*--drop 5",
            {"drop": 5},
        ),
    ],
)
def test_the_message_names_the_option_that_settles_it(
    content, message, options, write, assert_clean
):
    with pytest.raises(InputError, match=message):
        load_tasks(write(content))
    assert_clean(load_tasks(write(content), **options))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.25", "1e999", "row 3, column 'width': '1e999' is not a finite"),
        ("1.25", "1_2", "row 3, column 'width': '1_2' is not a number"),
        ("0.5,-3", "tall,thin", "row 2, column 'width': 'tall'"),
        ("2,no", "2,?", "row 3, column 'label': the value is missing"),
        ("2,no", "2", "row 3 has 3 fields"),
        ("2,no", "2,no,5", "row 3 has 5 fields"),
        ("2,no", '2,"no', "row 3.*quotation mark"),
        ("NA,1.25", ",1.25", "row 3, column 'task'"),
        ("NA,0.125", "Total,0.125", "row 5.*summary"),
        (CLEAN, LINES[0], "no rows"),
        (CLEAN, "", "no rows"),
        (CLEAN, "a\n1\n2\n", "single field"),
        (CLEAN, "tall,a\n1,b\n2,a\n3,b\n", "row 1, column 1: 'tall'"),
        (CLEAN, "a,y\n1,2\n3,tall\n5,6\n", "row 3, column 'y': 'tall'"),
        (CLEAN, "a;y\n1,234;0\n2,500;1\n", "--decimal"),
        (CLEAN, "x,y,z,kind\n1,2,3,0\n4,5,6,1\n", "could be column 'y' or column 'kind'"),
        (CLEAN, "1,2,0\n4,5,0\n6,7,0\n", "only one value"),
    ],
)
def test_faults_are_refused_in_place(old, new, message, write):
    with pytest.raises(InputError, match=message):
        load_tasks(write(CLEAN.replace(old, new, 1)))


@pytest.mark.parametrize("first", [",,a", "1,,a", "NA,NA,a", "?,1,a"])
def test_a_first_row_with_gaps_is_data(first, write):
    tasks = load_tasks(write(f"{first}\n1,2,b\n2,3,a\n3,4,b\n"))
    assert (tasks.y.tolist(), tasks.feature_names) == (list("abab"), None)
    assert np.isnan(tasks.X).any(axis=1).tolist() == [True, False, False, False]


@pytest.mark.parametrize("header", ["0,1,2", "400,410,kind"])
def test_a_header_of_numbers_is_in_doubt(header, write):
    labels = "ab" if "kind" in header else "01"
    path = write(header + "\n" + "".join(f"{i % 5},0.5,{labels[i % 2]}\n" for i in range(12)))
    with pytest.raises(InputError, match="--header or --no-header"):
        load_tasks(path)
    assert [load_tasks(path, header=choice, label=3).sizes for choice in (True, False)] == [
        (12,),
        (13,),
    ]


def test_a_column_can_be_called_like_a_value(write):
    assert load_tasks(write("words,links,spam\n1,2,ham\n4,5,spam\n"), label=3).sizes == (2,)
    assert load_tasks(write("RI,Na,Mg,Type\n1,2,3,1\n4,5,6,2\n"), label=4).sizes == (2,)


def test_task_ids_sort_as_numbers_but_never_merge(write):
    assert load_tasks(write("task,a,y\n10,1,0\n2,3,1\n")).names == (2, 10)
    with pytest.warns(UserWarning, match="two spellings"):
        assert load_tasks(write("task,a,y\n1.1,1,0\n1.10,3,1\n")).names == ("1.1", "1.10")


@pytest.mark.parametrize(
    "other", ["north sea.", "\uff4eorth sea", "north  sea", "north_sea", "nörth sea"]
)
def test_names_that_may_be_one_task_warn_and_stay_apart(other, write):
    path = write(f"task,a,y\nnorth sea,1,0\n{other},2,1\nsouth,3,0\n")
    for source in (path, pd.read_csv(path)):
        with pytest.warns(UserWarning, match="may be one task") as caught:
            assert set(load_tasks(source).names) == {"north sea", other, "south"}
        assert [repr(other) in str(warning.message) for warning in caught] == [True]


@pytest.mark.filterwarnings("error")
def test_names_that_plainly_differ_do_not_warn(write):
    names = ["C", "C++", "C#", "a1.1", "a11", "t-1", "t1", "-x", "x"]
    path = write("task,a,y\n" + "".join(f"{name},1,0\n" for name in names))
    assert set(load_tasks(path).names) == set(names)


def test_the_line_tells_each_choice(write):
    tasks = load_tasks(write("Title\n;a;b;y\n0;True;0,5;x\n1;False;2;z\n"))
    assert tasks.X.tolist() == [[1, 0.5], [0, 2]]
    assert tasks.describe() == (
        "1 task, 2 rows, 2 features, two-class label (data.csv; label: column 'y'; "
        "passed over 1 title row; column 1 holds row names; decimal commas; "
        "true and false as 1 and 0)"
    )


def test_a_row_counter_is_no_feature(write):
    tasks = load_tasks(write("n,a,y\n" + "".join(f"{i},{i % 3},{i % 2}\n" for i in range(30))))
    assert (tasks.X.shape, tasks.label_name) == ((30, 1), "y")
    assert "column 'n' looks like an id and is no feature" in tasks.describe()


def test_two_spellings_of_a_group_are_one_group(write):
    rows = "".join(f"{who},1,0\n" for who in ("P 7", "P_7", "8", "08", "P9"))
    tasks = load_tasks(write("who,a,y\n" + rows), group="who")
    assert tasks.groups.tolist() == ["P 7", "P 7", "8", "8", "P9"]


def test_several_targets_are_tasks_on_shared_rows(write):
    path = write("site,a,u,v\n1,0.5,1,2\n2,1.5,3,4\n")
    tasks = load_tasks(path, label="u,v", drop="site")
    assert (tasks.names, tasks.rows.tolist()) == (("u", "v"), [0, 1, 0, 1])
    assert tasks.y.tolist() == [1, 3, 2, 4]
    assert load_tasks(path, label="3-4", task=1).names == ("1:u", "1:v", "2:u", "2:v")


def test_the_layout_of_the_ocr_letters(write):
    lines = [f"{i + 1}\t{c}\t-1\t1\t{i}\t0\t{i % 2}\t1\t0\t\n" for i, c in enumerate("ommanding")]
    path = write(gzip.compress("".join(lines).encode()), "letter.data.gz")
    tasks = load_tasks(path, label=2, drop="1,3-6")
    assert "".join(tasks.y) == "ommanding"
    assert tasks.X.tolist() == [[i % 2, 1, 0] for i in range(9)]


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "data.csv"


@given(
    values=st.lists(
        st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2, st.sampled_from("ab")),
        min_size=1,
        max_size=6,
    ),
    style=st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", "."), (" ", ".")]),
    index=st.booleans(),
    quoting=st.integers(0, 1),
)
def test_what_pandas_writes_comes_back_to_the_bit(scratch, values, style, index, quoting):
    frame = pd.DataFrame([(0.5, 0.25, "a"), *values], columns=["u", "v", "label"])
    frame.to_csv(scratch, sep=style[0], decimal=style[1], index=index, quoting=quoting)
    tasks = load_tasks(scratch)
    np.testing.assert_array_equal(tasks.X, frame[["u", "v"]])
    assert tasks.y.tolist() == frame["label"].tolist()


CELLS = st.sampled_from(
    ["0", "1", "2", "0.5", "1,5", "", "NA", "inf", "a", "task", "y", '"', "# ", "1:2", "True"]
) | st.text(max_size=2)
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "header": st.booleans(),
        "skip": st.integers(0, 3),
        "decimal": st.sampled_from(".,"),
        "label": st.sampled_from(["1", "1,2", "y"]),
    },
)


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=300)
@given(
    grid=st.lists(st.lists(CELLS, min_size=1, max_size=4), max_size=5),
    separator=st.sampled_from(",;\t "),
    options=OPTIONS,
)
def test_any_text_ends_in_tasks_or_an_input_error(scratch, grid, separator, options):
    scratch.write_bytes("\n".join(map(separator.join, grid)).encode())
    try:
        tasks = load_tasks(scratch, **options)
    except InputError as error:
        assert str(error).startswith(str(scratch))
    else:
        assert np.isfinite(tasks._encoded().X).all()


@given(row=st.integers(0, 4), column=st.integers(0, 2), cell=CELLS, header=st.booleans())
@settings(max_examples=150)
def test_one_spoilt_cell_never_costs_a_row(scratch, row, column, cell, header):
    grid = [[str(i), str(i / 4), "ab"[i % 2]] for i in range(5)]
    grid[row][column] = cell
    scratch.write_bytes("\n".join(map(";".join, [["u", "v", "w"]] * header + grid)).encode())
    try:
        sizes = load_tasks(scratch).sizes
    except InputError:
        return
    # A cell that spells the name of a column, or opens a comment, can make the top row a header.
    assert sizes == (5,) or (row == 0 and not header and cell in ("task", "y", "# "))
