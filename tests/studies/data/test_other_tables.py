import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import python_calamine
from sklearn.datasets import dump_svmlight_file

from studies import InputError, load_tasks
from studies._data import limits
from studies._data.readers import sheet_extent, text

ARFF = """% lakes
@relation lakes
@attribute task string
@attribute\t'the width' real
@attribute height integer
@attribute Class {no,yes}
@data
Zürich,0.5,-3,yes
NA,1.25,2,no
{0 Zürich, 1 1200.5}
NA,0.125,7,yes
"""


def test_a_sheet_with_title_margin_and_notes(workbook, rows, assert_clean):
    table = [[None, *row] for row in [["Lakes"], [], *rows[:3], ["#N/A"] * 4, *rows[3:]]]
    tasks = load_tasks(workbook(notes=[["Measured in spring"]], lakes=table))
    assert_clean(tasks)
    assert "1 row of empty or error cells; sheets not read: 'notes'" in tasks.describe()


def test_a_sheet_per_task_is_aligned_by_column_name(workbook):
    path = workbook(north=[["a", "b", "y"], [1, 2, 0]], south=[["Y", "B", "A"], [1, 4, 3]])
    tasks = load_tasks(path)
    assert (tasks.names, tasks.X.tolist()) == (("north", "south"), [[1, 2], [3, 4]])
    assert load_tasks(path, sheet=2).X.tolist() == [[4, 3]]
    assert load_tasks(path, join=True).sizes == (2,)
    with pytest.raises(InputError, match="no sheet 'east'"):
        load_tasks(path, sheet="east")


def test_faults_in_a_workbook_name_the_sheet(workbook):
    with pytest.raises(InputError, match=r"south: its features.*'a', 'b'"):
        load_tasks(workbook(north=[["a", "y"], [1, 0]], south=[["b", "y"], [1, 4]]))
    with pytest.raises(InputError, match="south: row 3, column 'a': 'x'"):
        load_tasks(workbook(north=[["a", "y"], [1, 0]], south=[["a", "y"], [1, 4], ["x", 1]]))


def test_hidden_sheets_are_read_only_by_name(workbook):
    table = [["a", "y"], [1, 0], [2, 1], [3, 0]]
    path = workbook(north=table, _old=table[:2], south=table, __macro=table)
    tasks = load_tasks(path)
    assert (tasks.names, tasks.sizes) == (("north", "south"), (3, 3))
    assert "passed over 2 hidden sheets: 'old', 'macro'" in tasks.describe()
    assert load_tasks(path, sheet="north,old").sizes == (3, 1)


@pytest.mark.parametrize(
    ("cell", "place"),
    [
        ("Z1048576", "1,048,576 and column 26"),
        ("A1048576", "1,048,576 and column 4"),
        ("XFD1000", "1,000 and column 16,384"),
    ],
)
def test_a_far_cell_is_refused_before_its_sheet_is_read(cell, place, workbook, rows, monkeypatch):
    monkeypatch.setattr(sheet_extent, "_CHUNK", 50)
    monkeypatch.setattr("studies._data.readers.sheets._values", None)
    with pytest.raises(InputError, match=f"'lakes' reaches to row {place}, but only 21 cells"):
        load_tasks(workbook(lakes=[*rows, {cell: "note"}]))


def test_far_cells_that_are_not_read_do_no_harm(workbook, rows, assert_clean):
    path = workbook(lakes=rows, _notes=[{"A1": 1, "Z1048576": "note"}])
    book = openpyxl.load_workbook(path)
    book["lakes"]["Z1048576"].number_format = "0.0"
    book.save(path)
    assert_clean(load_tasks(path))


def test_a_far_cell_in_an_open_document(tmp_path, monkeypatch):
    def document(*rows):
        spaces = " ".join(
            f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
            for name in ("office", "table")
        )
        with zipfile.ZipFile(tmp_path / "book.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr(
                "content.xml",
                f'<office:document-content {spaces}><table:table table:name="lakes">'
                f"{''.join(rows)}</table:table></office:document-content>",
            )
        return tmp_path / "book.ods"

    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    row = f"<table:table-row>{cell}{cell}</table:table-row>".format
    gap = (
        '<table:table-row table:number-rows-repeated="999997"><table:table-cell/></table:table-row>'
    )
    assert load_tasks(document(row(5, 0), row(7, 1), gap)).X.tolist() == [[5], [7]]
    monkeypatch.setattr(python_calamine, "CalamineWorkbook", None)
    with pytest.raises(InputError, match="row 1,000,000 and column 2, but only 6 cells"):
        load_tasks(document(row(5, 0), row(7, 1), gap, row(1, 1)))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("real", "real [0,10]"),
        ("real", "REAL(0, 10]"),
        ("integer", "integer [-3, 14] % metres"),
        ("yes\n", "yes,\n"),
        ("2,no", "2,no % Tom's count"),
        ("2,no", "2,no% unsure"),
        ("2,no", "2,'no'"),
        (",", "\t"),
        (",", " "),
        (",", " , "),
        ("Class {no,yes}", "Class{ no, yes, } % the label"),
        ("lakes\n@", "'Swiss lakes' % 2024\n\t\n\t@"),
        ("7,yes\n", "7,yes\n%\n\x1a"),
    ],
)
def test_the_arff_that_weka_reads(old, new, write, assert_clean):
    assert old in ARFF
    assert_clean(load_tasks(write(ARFF.replace(old, new), "lakes.arff"), features="the width,3"))


def test_arff_weights_and_quoted_marks(write, assert_clean):
    weighted = ARFF.replace("2,no", "2,no,{5}").replace("1200.5}", "1200.5}, {0.5}")
    assert_clean(tasks := load_tasks(write(weighted, "lakes.arff")))
    assert "the weights of the rows are not used" in tasks.describe()
    for written, name in [(r"'5%, {it\'s}'", "5%, {it's}"), ("5%", "5%")]:
        assert load_tasks(write(ARFF.replace("NA", written), "lakes.arff")).names[0] == name


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.25,2", "1.25", "line 9 has 3 values for 4"),
        ("1.25,2", "1.25,", "row 2, column 'height': the value is missing"),
        ("2,no", "2,'no", "line 9: a quotation mark"),
        ("2,no", "2,maybe", "maybe.*line 9"),
        ("1 1200.5", "1", "line 10: a sparse row"),
        ("integer", "relational", "line 5: the type 'relational'"),
    ],
)
def test_arff_faults_name_the_line(old, new, message, write):
    with pytest.raises(InputError, match=message):
        load_tasks(write(ARFF.replace(old, new), "lakes.arff"))


def test_multilabel_libsvm_has_a_task_per_label(write):
    content = "1,3 1:0.5 2:0.25\n2 1:0.75 3:1.5\n1,2 2:0.5 3:2.5\n"
    tasks = load_tasks(write(content, "scenes.txt"))
    assert (tasks.names, tasks.rows.tolist()) == ((1, 2, 3), [0, 1, 2] * 3)
    assert tasks.X.tolist() == [[0.5, 0.25, 0], [0.75, 0, 1.5], [0, 0.5, 2.5]] * 3
    assert tasks.y.tolist() == [1, -1, 1, -1, 1, 1, 1, -1, -1]
    paths = [write(content, "0.svm"), write("2 1:4\n", "1.svm")]
    assert load_tasks(paths).names == ("0:1", "0:2", "0:3", "1:1", "1:2", "1:3")
    assert load_tasks(paths, join=True).sizes == (4, 4, 4)


def test_multilabel_libsvm_from_scikit_learn_with_a_row_of_no_label(tmp_path):
    X, Y = np.arange(1.0, 7).reshape(3, 2), np.array([[0, 0], [1, 1], [0, 1]])
    dump_svmlight_file(X, Y, path := str(tmp_path / "data.svm"), multilabel=True)
    for (features, y), column in zip(load_tasks(path).split(), Y.T, strict=True):
        assert (features.tolist(), y.tolist()) == (X.tolist(), (2 * column - 1).tolist())


def test_parquet_is_read_as_its_frame(tmp_path, rows, assert_clean, write, monkeypatch):
    frame, path = pd.DataFrame(rows[1:], columns=rows[0]), tmp_path / "lakes.parquet"
    forms = (frame.convert_dtypes(), frame.set_index("task"), frame.set_axis([7, 3, 4, 9]))
    for form in (*forms, frame.astype("category"), frame):
        form.to_parquet(path)
        assert_clean(load_tasks(path))
    write("", "_SUCCESS")
    assert_clean(load_tasks(tmp_path))
    frame.to_csv(tmp_path / "lakes.csv")
    assert_clean(tasks := load_tasks(tmp_path))
    assert "'lakes.parquet'" in tasks.origin.partition("not read")[2]
    monkeypatch.setattr(limits, "MAX_VALUES", 15)
    monkeypatch.setattr(pd, "read_parquet", None)
    with pytest.raises(InputError, match="4 rows of 4 features"):
        load_tasks(path)


def test_arff_with_words_and_sparse_rows(write, assert_clean):
    assert_clean(load_tasks(write(ARFF, "lakes.arff")))
    assert load_tasks(write(ARFF.replace("-3", "1.5"), "lakes.arff")).X[0, 1] == 1.5
    with pytest.raises(InputError, match="row 2, column 'the width': the value is missing"):
        load_tasks(write(ARFF.replace("1.25", "?"), "lakes.arff"))
    with pytest.raises(InputError, match="line 9"):
        load_tasks(write(ARFF.replace("1.25,2", "5%"), "lakes.arff"))


def test_libsvm_files_share_their_width(write):
    paths = [write("+1 1:0.5\n-1 2:2 # note\n", "a"), write("-1 3:4\n", "b.txt")]
    tasks = load_tasks(paths)
    assert (tasks.names, tasks.X.tolist()) == (("a", "b"), [[0.5, 0, 0], [0, 2, 0], [0, 0, 4]])
    assert load_tasks(write("1 qid:7 1:1\n0 qid:3 1:2\n", "c")).names == (3, 7)


def test_a_folder_has_a_task_per_file(write):
    for name, content in {"10.csv": "a,y\n1,0\n", "2.csv": "a;y\n2;1\n3;0\n"}.items():
        write(content, f"sites/{name}")
    folder = write("Two sites", "sites/README.txt").parent
    tasks = load_tasks(folder)
    assert (tasks.names, tasks.sizes, tasks.shares_rows) == ((2, 10), (2, 1), False)
    assert "files not read: 'README.txt'" in tasks.describe()
    assert load_tasks(folder, join=True, pairs="all").X.tolist() == [[2], [3], [1]]
    with pytest.raises(InputError, match="given twice"):
        load_tasks([folder, folder / "2.csv"])


def test_data_frames(rows, assert_clean):
    frame = pd.DataFrame(rows[1:], columns=rows[0])
    for form in (frame, frame.convert_dtypes(), frame.set_index("task"), frame.astype("category")):
        assert_clean(load_tasks(form))
    frame.loc[1, "width"] = None
    with pytest.raises(InputError, match="row 2, column 'width': the value is missing"):
        load_tasks(frame)


@pytest.mark.parametrize(
    "ending", ["xlsx", "pq", "arff", "svm", "npz", "mat", "csv.gz", "csv", "pkl"]
)
@pytest.mark.parametrize("content", [b"", b"PK\x03\x04\xff\xfe" * 40])
def test_damaged_files_are_input_errors(ending, content, write):
    with pytest.raises(InputError, match=f"data.{ending}"):
        load_tasks(write(content, f"data.{ending}"))


def test_wrong_sources_and_options(write, tmp_path):
    for source, options, message in [
        (tmp_path / "none.csv", {}, "no such file"),
        (tmp_path, {}, "no data file"),
        (np.eye(2), {}, "use Tasks"),
        ([], {}, "empty"),
        (None, {"skip": 1}, "--skip does not apply to the built-in digits"),
    ]:
        with pytest.raises(InputError, match=message):
            load_tasks(source, **options)
    with pytest.raises(InputError, match="--sheet does not apply to text"):
        load_tasks(write("a,y\n1,2\n"), sheet=1)


def test_limits_come_before_the_allocation(write, monkeypatch):
    with pytest.raises(InputError, match=r"2,000,000,000 features.*number the features"):
        load_tasks(write("1 1:1\n0 2000000000:1\n", "wide.svm"))
    path = write("")
    with path.open("wb") as file:
        file.truncate(limits.MAX_TABLE_BYTES + 1)
    with pytest.raises(InputError, match="more than 256 MiB"):
        load_tasks(path)
    monkeypatch.setattr(text, "MAX_TABLE_BYTES", 2**20)
    with text.gzip.open(packed := path.with_suffix(".gz"), "wb") as file:
        file.write(b"1,2\n" * 2**19)
    with pytest.raises(InputError, match="more than 1 MiB"):
        load_tasks(packed)
