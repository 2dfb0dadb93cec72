import struct
import tracemalloc
import zipfile
import zlib

import h5py
import hdf5storage
import numpy as np
import pytest
from scipy import io, sparse

from studies import InputError, load_tasks
from studies._data import limits, load_grams
from studies._data.readers.matlab import matlab_sizes
from studies._data.readers.matrix_file import read_matrix

XS = [np.array([[200, 2, 3]], dtype=np.uint8), np.arange(15.0).reshape(5, 3)]
YS = [np.array([[1.0]]), np.array([[1.0, -1, 1, -1, 1]]).T]
X, Y = np.vstack(XS), np.vstack(YS)
IDS = np.array([1, 2, 2, 2, 2, 2])


def cells(*items):
    array = np.empty((1, len(items)), dtype=object)
    for i, item in enumerate(items):
        array[0, i] = item
    return array


def struct_array(**fields):
    array = np.empty((1, 2), dtype=[(name, object) for name in fields])
    for name, items in fields.items():
        array[name] = cells(*items)
    return array


@pytest.fixture(params=["5", "7.3"])
def mat(request, tmp_path):
    def mat(**variables):
        path = str(tmp_path / "data.mat")
        if request.param == "5":
            io.savemat(path, variables)
        else:
            hdf5storage.savemat(path, variables, truncate_existing=True)
        return path

    return mat


@pytest.fixture
def npz(tmp_path):
    def npz(*arrays, **variables):
        np.savez(tmp_path / "data.npz", *arrays, **variables)
        return tmp_path / "data.npz"

    return npz


def assert_both_tasks(tasks):
    np.testing.assert_array_equal(tasks.X, X)
    np.testing.assert_array_equal(tasks.y, Y.ravel())
    np.testing.assert_array_equal(tasks.task_ids, IDS)
    assert not tasks.shares_rows


LAYOUTS = {
    "cells": {"X": cells(*XS), "Y": cells(*YS)},
    "cells, examples in columns": {"inputs": cells(*(X.T for X in XS)), "z": cells(*YS)},
    "struct array": {"sample": struct_array(data=XS, label=YS)},
    "cells of structs": {"s": cells(*({"x": X, "y": y} for X, y in zip(XS, YS, strict=True)))},
    "struct": {"s": {"X": X, "y": Y, "task": IDS}},
    "start indices": {"x": X.T, "y": Y, "task_indexes": np.array([1, 2])},
    "variables per task": {"X1": XS[0], "y1": YS[0], "X2": XS[1], "y2": YS[1]},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_matlab_layouts(layout, mat):
    assert_both_tasks(load_tasks(mat(**LAYOUTS[layout])))


def test_words_in_cells(mat):
    tasks = load_tasks(mat(X=X, y=cells(*["yes", "no"] * 3), task=cells(*["Zürich", "b"] * 3)))
    assert (tasks.names, tasks.y.tolist()) == (("Zürich", "b"), ["yes", "no"] * 3)


def test_sparse_matrices(tmp_path):
    path = str(tmp_path / "data.mat")
    io.savemat(path, {"X": cells(*(sparse.csc_array(X * 1.0) for X in XS)), "Y": cells(*YS)})
    assert_both_tasks(load_tasks(path))
    hdf5storage.savemat(path, {"y": Y, "task": IDS}, truncate_existing=True)
    matrix = sparse.csc_array(X)
    with h5py.File(path, "a") as file:
        group = file.create_group("X")
        group.attrs["MATLAB_sparse"] = np.uint64(len(X))
        group["data"] = matrix.data
        group["ir"], group["jc"] = matrix.indices.astype("u8"), matrix.indptr.astype("u8")
    assert_both_tasks(load_tasks(path))
    io.savemat(path, {"X": cells(*[sparse.csc_array((10**8, 2))] * 3), "y": Y})
    with pytest.raises(InputError, match="300,000,006 values or more"):
        load_tasks(path)


def test_numpy_layouts(npz):
    assert_both_tasks(load_tasks(npz(X=X, y=Y, task_ids=IDS)))
    assert_both_tasks(load_tasks(npz(X=X, y=Y, tasks=[0, 1, 6])))
    assert_both_tasks(load_tasks(npz(np.column_stack([IDS, Y, X])), task=1, label=2))
    halves = npz(X_test=X[3:], y_test=Y[3:], X_train=X[:3], y_train=Y[:3])
    np.testing.assert_array_equal(load_tasks(halves).X, X)
    np.testing.assert_array_equal(load_tasks(halves, label="y_test", drop=1).X, X[3:, 1:])
    assert load_tasks(npz(X=np.arange(24).reshape(2, 4, 3), y=np.eye(2, 4))).sizes == (4, 4)


def test_doubt_names_the_option(npz):
    path = npz(A=X, B=2 * X, u=Y, site=IDS)
    with pytest.raises(InputError, match="--features among 'A', 'B'"):
        load_tasks(path)
    with pytest.raises(InputError, match="--label among"):
        load_tasks(path, features="A")
    tasks = load_tasks(path, features="A", label="u", task="site")
    assert_both_tasks(tasks)
    assert "not read: 'B'" in tasks.describe()


def test_several_targets_show_as_shared_rows(npz, mat):
    for path in (npz(X=X, Y=np.hstack([Y, -Y])), mat(X=cells(X, X), Y=cells(Y, -Y))):
        tasks = load_tasks(path)
        assert (tasks.sizes, tasks.rows.tolist()) == ((6, 6), [*range(6)] * 2)


ARM = np.array([[1.0, 0, 3, 2, 1], [0, 1, 5, 6, 1], [1, 1, 8, 7, 2], [2, 1, 9, 4, 3]])


def assert_three_targets(tasks):
    assert (tasks.sizes, tasks.rows.tolist()) == ((4, 4, 4), [0, 1, 2, 3] * 3)
    np.testing.assert_array_equal(tasks.X, np.tile(ARM[:, :2], (3, 1)))
    np.testing.assert_array_equal(tasks.y, ARM[:, 2:].T.ravel())


@pytest.mark.parametrize("label", ["3-5", "3,4,5", "3,4-5", [3, 4, 5]])
def test_ranges_of_columns_in_a_matrix(label, mat, tmp_path):
    np.save(npy := tmp_path / "arm.npy", ARM)
    for path in (mat(arm=ARM), npy):
        assert_three_targets(load_tasks(path, label=label))
        assert_three_targets(load_tasks(path, label=label, features="1-2"))
        assert load_tasks(path, label=label, features=2).X.tolist() == [[0], [1], [1], [1]] * 3


def test_features_by_position_beside_a_variable_of_labels(npz):
    np.testing.assert_array_equal(load_tasks(npz(X=X, y=Y), features="2-3").X, X[:, 1:])
    np.testing.assert_array_equal(load_tasks(npz(ARM), features="2-3").X, ARM[:, 1:3])


def test_targets_in_rows_or_columns(mat):
    for features in (ARM[:, :2], ARM[:, :2].T):
        for targets in (ARM[:, 2:], ARM[:, 2:].T):
            assert_three_targets(load_tasks(mat(X=features, Y=targets)))
    tasks = load_tasks(mat(X=ARM[:, :2], Y=ARM[:, 3:].T.repeat([1, 2], 0), task=IDS[:4]))
    assert tasks.names == ("1:1", "1:2", "1:3", "2:1", "2:2", "2:3")


def test_pages_of_classes(mat):
    data = np.arange(24.0).reshape(4, 3, 2)
    for stored, axes in [
        (data, "features,rows,classes"),
        (data.transpose(1, 0, 2), "rows,features,classes"),
        (data.T, "classes,rows,features"),
        (cells(data[..., 0], data[..., 1]), "classes,features,rows"),
    ]:
        tasks = load_tasks(mat(data=stored), axes=axes)
        assert tasks.X.tolist() == [data[:, i, c].tolist() for c in (0, 1) for i in range(3)]
        assert (tasks.y.tolist(), tasks.fixed_class_counts) == ([1, 1, 1, 2, 2, 2], True)


def test_pages_of_tasks(mat):
    data, labels = np.arange(24.0).reshape(3, 4, 2), np.arange(6.0).reshape(3, 2)
    tasks = load_tasks(mat(X=data, Y=labels), axes="rows,features,tasks")
    assert tasks.names == (1, 2)
    for t, (features, y) in enumerate(tasks.split()):
        assert (features.tolist(), y.tolist()) == (data[..., t].tolist(), labels[:, t].tolist())


def refused_in_little_memory(load, path):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="the limit"):
            load(path)
        return tracemalloc.get_traced_memory()[1] < 2**26
    finally:
        tracemalloc.stop()


def unwritten_matlab_73(path, shape, dtype="f8", references=0):
    hdf5storage.savemat(str(path), {"y": Y}, truncate_existing=True)
    with h5py.File(path, "a") as file:
        name = "#refs#/a" if references else "X"
        matrix = file.create_dataset(name, shape, dtype, chunks=True)
        if references:
            file.create_dataset("X", data=[[matrix.ref] * references], dtype=h5py.ref_dtype)
    return path


def test_large_matlab_73_arrays_are_refused_unread(tmp_path):
    path = tmp_path / "data.mat"
    for form in [((2**14, 3 * 2**13),), ((2**14, 2**15), "u1"), ((2**13, 2**14), "f8", 3)]:
        assert refused_in_little_memory(load_tasks, unwritten_matlab_73(path, *form))
    assert refused_in_little_memory(load_grams, unwritten_matlab_73(path, (2**14, 2**14), "f8", 3))
    paths = [unwritten_matlab_73(tmp_path / f"{i}.mat", (2**13, 2**14)) for i in range(3)]
    assert refused_in_little_memory(load_tasks, paths)


def test_large_numpy_arrays_are_refused_unread(tmp_path):
    def header(file, rows):
        fields = {"descr": "<f8", "fortran_order": False, "shape": (rows, 2**14)}
        np.lib.format.write_array_header_1_0(file, fields)

    with (tmp_path / "data.npy").open("wb") as file:
        header(file, 3 * 2**13)
    with zipfile.ZipFile(tmp_path / "data.npz", "w") as archive:
        for name in ("X1", "X2", "X3"):
            with archive.open(f"{name}.npy", "w") as file:
                header(file, 2**13)
    assert refused_in_little_memory(load_tasks, tmp_path / "data.npz")
    assert refused_in_little_memory(load_tasks, tmp_path / "data.npy")
    assert refused_in_little_memory(read_matrix, tmp_path / "data.npy")


def test_large_cells_of_matlab_5_are_refused_unread(tmp_path):
    path, variables = tmp_path / "data.mat", {"X": cells(*[np.zeros((100, 50))] * 2)}
    for compressed in (False, True):
        io.savemat(path, variables, do_compression=compressed)
        assert 10_000 <= matlab_sizes(path)["X"] < 10_050
    content = path.read_bytes()
    packed = zlib.compress(struct.pack("=II", 14, 3 * 2**30) + zlib.decompress(content[136:])[8:])
    path.write_bytes(content[:128] + struct.pack("=II", 15, len(packed)) + packed)
    assert refused_in_little_memory(load_tasks, path)


def test_the_total_of_several_tables_is_checked_as_they_are_read(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VALUES", 7)
    paths = [write("a,y\n1,0\n2,1\n", name) for name in "ab"] + [write("", "never read")]
    with pytest.raises(InputError, match="8 values or more"):
        load_tasks(paths)


def test_faults_name_the_task(mat):
    with pytest.raises(InputError, match="task 2: X, row 1, column 1: nan"):
        load_tasks(mat(X=cells(XS[0], XS[1] * np.nan), Y=cells(*YS)))
    with pytest.raises(InputError, match="task 2 has 2 features, task 1 has 3"):
        load_tasks(mat(X=cells(XS[0], XS[1][:, :2]), Y=cells(*YS)))
    with pytest.raises(InputError, match="start indices"):
        load_tasks(mat(X=X, y=Y, task=np.array([1, 5, 3])))


def test_pickles_are_never_loaded(npz):
    for load in (load_tasks, load_grams):
        with pytest.raises(InputError, match="'X' holds pickled"):
            load(npz(X=cells(*XS), y=Y))


def test_grams_per_task_in_natural_order(npz):
    names, grams = load_grams(npz(K10=np.eye(2, dtype="f4"), K2=np.ones((4, 3, 3), dtype="u1")))
    assert names == ("K2", "K10")
    assert [(gram.shape, gram.dtype) for gram in grams] == [((4, 3, 3), "f8"), ((2, 2), "f4")]


def test_grams_in_one_array(tmp_path):
    stack = np.arange(96.0).reshape(2, 3, 4, 4)
    np.save(path := tmp_path / "K.npy", stack)
    np.testing.assert_array_equal(load_grams(path)[1], stack)
    np.save(path, stack[0])
    with pytest.raises(InputError, match="could be tasks or kernels"):
        load_grams(path)
    np.save(path, stack[0, :, 0])
    with pytest.raises(InputError, match="must be square"):
        load_grams(path)


def test_grams_in_matlab_cells(mat):
    stack = np.arange(96.0).reshape(2, 3, 4, 4)
    along_last = cells(*(np.moveaxis(task, 0, 2) for task in stack))
    for K in (along_last, np.vstack([cells(*task) for task in stack])):
        names, grams = load_grams(mat(K=K))
        assert names == ("1", "2")
        np.testing.assert_array_equal(grams, stack)
