import numpy as np
import pytest

from studies import InputError, load_tasks
from studies._data import limits
from studies._data.readers import text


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
