"""What all studies share: option syntax, tables, and writing and opening results."""

import json
import math

import click
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from rich.console import Console

import studies
from studies._core import tables
from studies._core.files import write_atomically
from studies._core.options import Numbers, Settings
from studies._data.readers.matrix_file import read_matrix

OPTION_TEXT = st.text("0123456789.,=e-+ infa_C") | st.text()


@given(OPTION_TEXT)
@pytest.mark.parametrize("syntax", [Numbers(), Settings()])
def test_option_text_gives_numbers_or_a_usage_error(syntax, text):
    try:
        parsed = syntax.convert(text, None, None)
    except click.BadParameter as error:
        assert error.message
    else:
        values = parsed.values() if isinstance(parsed, dict) else parsed
        assert all(isinstance(value, float) and not math.isnan(value) for value in values)


@given(st.dictionaries(st.sampled_from(["C", "s", "alpha"]), st.floats(allow_nan=False)))
def test_settings_read_back(settings):
    text = ", ".join(f"{name} = {value!r}" for name, value in settings.items())
    assert Settings().convert(text, None, None) == settings


def test_users_text_stays_text():
    frame = pd.DataFrame({"=name": ["[red]<i>50% & $x_1$\\", "-1.5", "-1+2"], "v": [-1.0, 2, 3]})
    assert tables.csv_table(frame).splitlines()[::2] == ["'=name,v", "-1.5,2.0"]
    assert tables.csv_table(frame).endswith("'-1+2,3.0\n")
    assert "[red]&lt;i&gt;50% &amp; $x_1$" in tables.html_table(frame)
    escaped = r"{[}red{]}\textless{}i\textgreater{}50\% \& \$x\_1\$\textbackslash{}"
    assert escaped in tables.latex_table(frame)
    console = Console(record=True)
    console.print(tables.terminal_table(frame))
    assert "[red]<i>50%" in console.export_text()


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "curve.json"
    write_atomically(path, "old")
    with pytest.raises(UnicodeEncodeError):
        write_atomically(path, "\ud800")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "as JSON"),
        ("[]", "not a result"),
        (json.dumps({"format": 2, "study": "curve"}), "later release"),
        (json.dumps({"format": 1, "study": "curve", "options": {}}), "damaged at sizes"),
    ],
)
def test_a_file_that_is_no_result(tmp_path, text, cause):
    (tmp_path / "result.json").write_text(text)
    with pytest.raises(studies.InputError, match=cause):
        studies.load_result(tmp_path / "result.json")


@pytest.mark.parametrize("text", ["2,0.5\n0.5,1\n", "2;0,5\r\n0,5;1\r\n", "a b\n2 0.5\n0.5 1\n"])
def test_a_matrix_file_as_people_save_it(tmp_path, text):
    (tmp_path / "omega.csv").write_text(text)
    assert read_matrix(tmp_path / "omega.csv", ["a", "b"]).tolist() == [[2, 0.5], [0.5, 1]]
