import zipfile

import openpyxl
import pytest
import python_calamine

from studies import InputError, load_tasks
from studies._data.readers import sheet_extent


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
