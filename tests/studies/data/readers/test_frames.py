import numpy as np
import pandas as pd
import pytest

from studies import InputError, load_tasks
from studies._data import limits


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


def test_data_frames(rows, assert_clean):
    frame = pd.DataFrame(rows[1:], columns=rows[0])
    for form in (frame, frame.convert_dtypes(), frame.set_index("task"), frame.astype("category")):
        assert_clean(load_tasks(form))
    frame.loc[1, "width"] = None
    for form in (frame, frame.convert_dtypes()):
        np.testing.assert_array_equal(load_tasks(form).X[:, 0], [0.5, np.nan, 1200.5, 0.125])
